package warpeval.screen.syntax;

import org.jspecify.annotations.Nullable;

/**
 * A lenient parser for Python 3.8 to 3.14. After an error it goes on at the next statement. An
 * instance serves one thread, for any number of files.
 */
public final class Parser {
  /** CPython's own limit on indentation. */
  static final int MAX_BLOCK_DEPTH = 100;

  /** Of a name, dotted or with its classes. The model copies a name for each thing under it. */
  public static final int MAX_NAME = 300;

  /** Longer strings are prose or data, and their text is not kept. */
  private static final int MAX_KEPT_STRING = 64;

  /** A file's statements, and the first reason why any of them was left out. */
  public record Parsed(Node module, @Nullable SyntaxProblem problem) {}

  private final Names names = new Names();
  private final Tokens tokens = new Tokens();
  private final NodeStack stack = new NodeStack();
  private final ExpressionParser expressions = new ExpressionParser(tokens, stack);
  private final SimpleStatements simple = new SimpleStatements(tokens, stack, expressions);
  private @Nullable SyntaxProblem problem;
  private int lastLine;
  private int classNamesLength;

  /** Each top-level loop and notebook cell is there a second time, as a function. */
  public Parsed parse(SourceText source) {
    Parsed written = asWritten(source);
    try {
      return new Parsed(TopLevel.withFunctions(written.module(), source.cells()), problem);
    } catch (SyntaxProblem tooDeep) {
      return written;
    }
  }

  Parsed asWritten(SourceText source) {
    new Tokenizer(source.bytes(), names, tokens, MAX_KEPT_STRING).run();
    problem = null;
    Node module = statements(0);
    return new Parsed(module, problem);
  }

  private Node statements(int depth) {
    int line = tokens.line();
    int mark = stack.mark();
    while (tokens.peek() != Token.END && !tokens.accept(Token.DEDENT)) {
      int before = stack.mark();
      try {
        statement(depth);
      } catch (SyntaxProblem e) {
        recover(e, before);
      }
    }
    return stack.build(Kind.BLOCK, line, mark);
  }

  private void recover(SyntaxProblem found, int mark) {
    problem = problem == null ? found : problem;
    stack.dropTo(mark);
    expressions.reset();
    skipStatement();
  }

  /** Skips the rest of the line, and any block under it. */
  private void skipStatement() {
    while (tokens.peek() != Token.INDENT && tokens.peek() != Token.DEDENT) {
      if (tokens.peek() == Token.END || tokens.accept(Token.NEWLINE)) {
        break;
      }
      tokens.skip();
    }
    for (int open = 0; tokens.peek() != Token.END; tokens.skip()) {
      if (tokens.peek() == Token.INDENT) {
        open++;
      } else if (open == 0) {
        return;
      } else if (tokens.peek() == Token.DEDENT) {
        open--;
      }
    }
  }

  private void statement(int depth) {
    switch (tokens.peek()) {
      case AT, DEF, CLASS -> stack.push(definition(depth));
      case ASYNC -> {
        tokens.skip();
        if (tokens.peek() == Token.ASYNC) {
          throw tokens.unexpected();
        }
        statement(depth);
      }
      case IF -> stack.push(conditional(depth));
      case FOR, WHILE -> stack.push(loop(depth));
      case TRY -> stack.push(attempt(depth));
      case WITH -> stack.push(with(depth));
      default -> {
        if (atMatch()) {
          stack.push(match(depth));
        } else {
          simpleLine();
        }
      }
    }
  }

  private void simpleLine() {
    simple.line();
    lastLine = tokens.line();
    tokens.expect(Token.NEWLINE);
  }

  private Node block(int depth) {
    tokens.expect(Token.COLON);
    if (tokens.peek() != Token.NEWLINE || tokens.peek(1) != Token.INDENT) {
      int line = tokens.line();
      int mark = stack.mark();
      simpleLine();
      return stack.build(Kind.BLOCK, line, mark);
    }
    if (depth >= MAX_BLOCK_DEPTH) {
      throw new SyntaxProblem(tokens.line(), "blocks nested deeper than " + MAX_BLOCK_DEPTH);
    }
    tokens.skip();
    tokens.skip();
    return statements(depth + 1);
  }

  private Node definition(int depth) {
    int mark = stack.mark();
    while (tokens.accept(Token.AT)) {
      stack.push(expressions.expression());
      tokens.expect(Token.NEWLINE);
    }
    int line = tokens.line();
    Node decorators = stack.build(Kind.SEQUENCE, line, mark);
    tokens.accept(Token.ASYNC);
    boolean isClass = tokens.accept(Token.CLASS);
    if (!isClass) {
      tokens.expect(Token.DEF);
    }
    String name = tokens.expect(Token.NAME);
    if (tokens.accept(Token.OPEN_BRACKET)) {
      skipUntil(Token.CLOSE_BRACKET, Token.CLOSE_BRACKET);
      tokens.skip();
    }
    Node header = Node.EMPTY;
    if (tokens.accept(Token.OPEN_PAREN)) {
      header = isClass ? expressions.arguments() : expressions.parameters(Token.CLOSE_PAREN);
    }
    if (tokens.accept(Token.ARROW)) {
      expressions.expression();
    }
    Kind kind = isClass ? Kind.CLASS : Kind.FUNCTION;
    Node body = isClass ? classBody(name, depth) : block(depth);
    return new Node(kind, line, name, decorators, header, body).endingAt(lastLine);
  }

  private Node classBody(String name, int depth) {
    if (classNamesLength + name.length() > MAX_NAME) {
      throw tokens.nameTooLong();
    }
    classNamesLength += name.length();
    try {
      return block(depth);
    } finally {
      classNamesLength -= name.length();
    }
  }

  private Node conditional(int depth) {
    int line = tokens.line();
    int mark = stack.mark();
    do {
      tokens.skip();
      stack.push(expressions.expression());
      stack.push(block(depth));
    } while (tokens.peek() == Token.ELIF);
    if (tokens.accept(Token.ELSE)) {
      stack.push(Node.EMPTY);
      stack.push(block(depth));
    }
    return stack.build(Kind.BRANCHES, line, mark);
  }

  private Node loop(int depth) {
    int line = tokens.line();
    int mark = stack.mark();
    Kind kind = tokens.peek() == Token.FOR ? Kind.FOR : Kind.WHILE;
    tokens.skip();
    if (kind == Kind.FOR) {
      stack.push(expressions.targets());
      tokens.expect(Token.IN);
    }
    stack.push(expressions.list());
    stack.push(block(depth));
    stack.push(tokens.accept(Token.ELSE) ? block(depth) : Node.EMPTY);
    return stack.build(kind, line, mark).endingAt(lastLine);
  }

  private Node attempt(int depth) {
    int line = tokens.line();
    int mark = stack.mark();
    do {
      tokens.skip();
      stack.push(Node.EMPTY);
      expressions.optionalList();
      if (tokens.accept(Token.AS)) {
        tokens.expect(Token.NAME);
      }
      stack.push(block(depth));
    } while (tokens.peek() == Token.EXCEPT
        || tokens.peek() == Token.ELSE
        || tokens.peek() == Token.FINALLY);
    return stack.build(Kind.BRANCHES, line, mark);
  }

  private Node with(int depth) {
    int line = tokens.line();
    int mark = stack.mark();
    do {
      tokens.skip();
      Node context = expressions.expression();
      boolean named = tokens.accept(Token.AS);
      stack.push(
          named ? new Node(Kind.ASSIGN, line, "", context, expressions.expression()) : context);
    } while (tokens.peek() == Token.COMMA);
    stack.push(block(depth));
    return stack.build(Kind.BLOCK, line, mark);
  }

  /** {@code match} is a keyword only on a line that ends with a colon. */
  private boolean atMatch() {
    if (tokens.peek() != Token.NAME || !tokens.text().equals("match")) {
      return false;
    }
    int last = 0;
    while (tokens.peek(last + 1) != Token.NEWLINE) {
      last++;
    }
    return tokens.peek(last) == Token.COLON;
  }

  private Node match(int depth) {
    int line = tokens.line();
    int mark = stack.mark();
    tokens.skip();
    stack.push(expressions.list());
    stack.push(Node.EMPTY);
    tokens.expect(Token.COLON);
    tokens.expect(Token.NEWLINE);
    tokens.expect(Token.INDENT);
    while (tokens.peek() != Token.END && !tokens.accept(Token.DEDENT)) {
      int before = stack.mark();
      try {
        skipUntil(Token.IF, Token.COLON);
        stack.push(tokens.accept(Token.IF) ? expressions.expression() : Node.EMPTY);
        stack.push(block(depth + 1));
      } catch (SyntaxProblem e) {
        recover(e, before);
      }
    }
    return stack.build(Kind.BRANCHES, line, mark);
  }

  /** Passes over a case pattern or type parameters, up to either token outside brackets. */
  private void skipUntil(Token one, Token other) {
    for (int open = 0; open > 0 || (tokens.peek() != one && tokens.peek() != other); ) {
      switch (tokens.peek()) {
        case OPEN_PAREN, OPEN_BRACKET, OPEN_BRACE -> open++;
        case CLOSE_PAREN, CLOSE_BRACKET, CLOSE_BRACE -> open--;
        case NEWLINE, INDENT, END -> throw tokens.unexpected();
        default -> {}
      }
      tokens.skip();
    }
  }
}
