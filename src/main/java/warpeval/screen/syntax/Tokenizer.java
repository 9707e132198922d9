package warpeval.screen.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Splits Python source into tokens. It never fails: what it cannot read is an invalid token. */
final class Tokenizer {

  private static final int TAB_STOP = 8;
  private static final boolean[] IN_NAME = new boolean[256];

  static {
    for (int c = 0; c < IN_NAME.length; c++) {
      IN_NAME[c] = c >= 0x80 || c == '_' || Character.isLetterOrDigit(c);
    }
  }

  private final byte[] source;
  private final Names names;
  private final Tokens tokens;
  private final StringScanner strings;
  private final int longestKeptString;
  private int[] indents = new int[32];
  private int indentDepth;
  private int brackets;
  private int at;
  private int line = 1;
  private boolean inStatement;

  /** The source has LF line ends and ends with one. */
  Tokenizer(byte[] source, Names names, Tokens tokens, int longestKeptString) {
    this.source = source;
    this.names = names;
    this.tokens = tokens;
    this.longestKeptString = longestKeptString;
    this.strings = new StringScanner(source);
  }

  static boolean inName(int c) {
    return IN_NAME[c & 0xFF];
  }

  void run() {
    tokens.clear();
    while (at < source.length) {
      physicalLine();
    }
    endStatement();
    indent(0);
    add(Token.END);
  }

  private void physicalLine() {
    int column = skipIndentation();
    if (source[at] != '\n' && source[at] != '#') {
      if (brackets > 0 && (startsWith("def ") || startsWith("class "))) {
        // No bracket can hold these, so one was left open: lose that statement and no more.
        endStatement();
      }
      if (!inStatement) {
        indent(column);
        inStatement = true;
      }
    }
    while (at < source.length && source[at] != '\n') {
      token();
    }
    if (brackets == 0) {
      endStatement();
    }
    at++;
    line++;
  }

  private int skipIndentation() {
    for (int column = 0; ; at++) {
      switch (source[at]) {
        case ' ' -> column++;
        case '\t' -> column += TAB_STOP - column % TAB_STOP;
        case '\f' -> column = 0;
        default -> {
          return column;
        }
      }
    }
  }

  private void endStatement() {
    if (inStatement) {
      add(Token.NEWLINE);
    }
    inStatement = false;
    brackets = 0;
  }

  private void indent(int column) {
    while (column < indents[indentDepth]) {
      indentDepth--;
      add(Token.DEDENT);
    }
    if (column > indents[indentDepth]) {
      if (++indentDepth == indents.length) {
        indents = Arrays.copyOf(indents, indentDepth * 2);
      }
      indents[indentDepth] = column;
      add(Token.INDENT);
    }
  }

  private void token() {
    byte c = source[at];
    if (c == ' ' || c == '\t' || c == '\f') {
      at++;
    } else if (isDigit(c) || (c == '.' && isDigit(source[at + 1]))) {
      number();
    } else if (inName(c)) {
      name();
    } else if (c == '"' || c == '\'') {
      string();
    } else if (c == '#') {
      while (source[at] != '\n') {
        at++;
      }
    } else if (c == '\\' && source[at + 1] == '\n') {
      at += 2;
      line++;
    } else {
      at++;
      add(punctuation(c));
    }
  }

  private void name() {
    int start = at;
    int end = start;
    while (inName(source[end])) {
      end++;
    }
    at = end;
    if ((source[end] == '"' || source[end] == '\'') && isStringPrefix(start)) {
      string();
    } else {
      Names.Name name = names.find(source, start, end, Token.NAME);
      tokens.add(name.token, line, name.text);
    }
  }

  private boolean isStringPrefix(int start) {
    for (int i = start; i < at; i++) {
      if ("rbfut".indexOf(source[i] | 0x20) < 0) {
        return false;
      }
    }
    return at - start <= 2;
  }

  private void number() {
    int start = at;
    boolean prefixed = source[at] == '0' && "xob".indexOf(source[at + 1] | 0x20) >= 0;
    while (prefixed && inName(source[at])) {
      at++;
    }
    skipDigits();
    if (!prefixed && accept('.')) {
      skipDigits();
    }
    if ((source[at] | 0x20) == 'e'
        && (isDigit(source[at + 1]) || source[at + 1] == '-' || source[at + 1] == '+')) {
      at += 2;
      skipDigits();
    }
    if ((source[at] | 0x20) == 'j' || (source[at] | 0x20) == 'l') {
      at++;
    }
    tokens.add(Token.NUMBER, line, names.find(source, start, at, Token.NUMBER).text);
  }

  private void skipDigits() {
    while (isDigit(source[at]) || source[at] == '_') {
      at++;
    }
  }

  private void string() {
    byte quote = source[at];
    int quotes = source[at + 1] == quote && source[at + 2] == quote ? 3 : 1;
    int start = at + quotes;
    at = strings.scan(at);
    int length = at - quotes - start;
    boolean kept = length > 0 && length <= longestKeptString;
    String text = kept ? new String(source, start, length, UTF_8) : "";
    tokens.add(strings.closed() ? Token.STRING : Token.INVALID, line, text);
    line += strings.newlines();
  }

  private Token punctuation(byte c) {
    return switch (c) {
      case '(' -> bracket(Token.OPEN_PAREN, 1);
      case '[' -> bracket(Token.OPEN_BRACKET, 1);
      case '{' -> bracket(Token.OPEN_BRACE, 1);
      case ')' -> bracket(Token.CLOSE_PAREN, -1);
      case ']' -> bracket(Token.CLOSE_BRACKET, -1);
      case '}' -> bracket(Token.CLOSE_BRACE, -1);
      case ',' -> Token.COMMA;
      case '.' -> Token.DOT;
      case ';' -> Token.SEMICOLON;
      case '~' -> Token.TILDE;
      case ':' -> accept('=') ? Token.WALRUS : Token.COLON;
      case '=' -> accept('=') ? Token.EQUALITY : Token.ASSIGN;
      case '!' -> accept('=') ? Token.EQUALITY : Token.INVALID;
      case '<', '>' -> accept(c) ? operator(Token.SHIFT) : ordering();
      case '-' -> accept('>') ? Token.ARROW : operator(Token.MINUS);
      case '+' -> operator(Token.PLUS);
      case '*' -> operator(accept('*') ? Token.POWER : Token.STAR);
      case '/' -> operator(accept('/') ? Token.FLOOR_SLASH : Token.SLASH);
      case '%' -> operator(Token.PERCENT);
      case '@' -> operator(Token.AT);
      case '&' -> operator(Token.BIT_AND);
      case '|' -> operator(Token.BIT_OR);
      case '^' -> operator(Token.BIT_XOR);
      default -> Token.INVALID;
    };
  }

  private Token bracket(Token kind, int change) {
    brackets = Math.max(0, brackets + change);
    return kind;
  }

  private Token ordering() {
    accept('=');
    return Token.ORDERING;
  }

  private Token operator(Token kind) {
    if (!accept('=')) {
      return kind;
    }
    add(kind);
    return Token.IN_PLACE;
  }

  private boolean accept(int c) {
    boolean found = source[at] == c;
    at += found ? 1 : 0;
    return found;
  }

  private boolean startsWith(String word) {
    int matched = 0;
    while (matched < word.length() && source[at + matched] == word.charAt(matched)) {
      matched++;
    }
    return matched == word.length();
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private void add(Token kind) {
    tokens.add(kind, line, "");
  }
}
