package warpeval.screen.syntax;

/** Finds where a string literal ends, through the nested quotes that f-strings allow. */
final class StringScanner {
  private static final int MAX_NESTING = 50;

  private final byte[] source;
  private int at;
  private int newlines;
  private boolean closed;

  StringScanner(byte[] source) {
    this.source = source;
  }

  /** Scans the literal whose opening quote is at {@code quote}; returns the offset after it. */
  int scan(int quote) {
    at = quote;
    newlines = 0;
    closed = literal(0);
    return Math.min(at, source.length);
  }

  int newlines() {
    return newlines;
  }

  boolean closed() {
    return closed;
  }

  private boolean literal(int nesting) {
    boolean formatted = nesting < MAX_NESTING && isFormatted();
    byte quote = source[at];
    boolean triple = peek(1) == quote && peek(2) == quote;
    at += triple ? 3 : 1;
    while (skipPlainText(quote)) {
      byte c = source[at++];
      if (c == quote && (!triple || (peek(0) == quote && peek(1) == quote))) {
        at += triple ? 2 : 0;
        return true;
      } else if (c == '\\' && peek(0) != '{') {
        newlines += peek(0) == '\n' ? 1 : 0;
        at++;
      } else if (c == '\n' && !triple) {
        at--;
        return false;
      } else if (c == '\n') {
        newlines++;
      } else if (c == '{' && formatted) {
        if (peek(0) == '{') {
          at++;
        } else if (!field(nesting)) {
          return false;
        }
      }
    }
    return false;
  }

  private boolean skipPlainText(byte quote) {
    byte[] bytes = source;
    for (int i = at; i < bytes.length; i++) {
      byte c = bytes[i];
      if (c == quote || c == '\\' || c == '\n' || c == '{') {
        at = i;
        return true;
      }
    }
    at = bytes.length;
    return false;
  }

  /** Skips the expression of a replacement field. Its format is then read as text. */
  private boolean field(int nesting) {
    int depth = 0;
    while (at < source.length) {
      byte c = source[at];
      if (c == '"' || c == '\'') {
        if (!literal(nesting + 1)) {
          return false;
        }
        continue;
      }
      at++;
      if (depth <= 0 && (c == '}' || c == ':')) {
        return true;
      }
      switch (c) {
        case '(', '[', '{' -> depth++;
        case ')', ']', '}' -> depth--;
        case '\n' -> newlines++;
        case '#' -> {
          while (at < source.length && source[at] != '\n') {
            at++;
          }
        }
        default -> {}
      }
    }
    return false;
  }

  private boolean isFormatted() {
    int start = at;
    while (start > 0 && at - start < 3 && Tokenizer.inName(source[start - 1])) {
      start--;
    }
    boolean formatted = false;
    for (int i = start; i < at; i++) {
      int letter = source[i] | 0x20;
      if (letter == 'f' || letter == 't') {
        formatted = true;
      } else if (letter != 'r') {
        return false;
      }
    }
    return formatted;
  }

  private int peek(int ahead) {
    return at + ahead < source.length ? source[at + ahead] : 0;
  }
}
