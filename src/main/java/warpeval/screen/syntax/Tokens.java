package warpeval.screen.syntax;

import java.util.Arrays;

/** The tokens of one file and a position among them. The arrays are reused from file to file. */
final class Tokens {
  private static final Token[] KINDS = Token.values();

  private byte[] kinds = new byte[1 << 12];
  private int[] lines = new int[kinds.length];
  private String[] texts = new String[kinds.length];
  private int size;
  private int position;

  void clear() {
    size = 0;
    position = 0;
  }

  @SuppressWarnings("EnumOrdinal") // Bytes spare the collector a write barrier per token.
  void add(Token kind, int line, String text) {
    if (size == kinds.length) {
      grow();
    }
    kinds[size] = (byte) kind.ordinal();
    lines[size] = line;
    texts[size++] = text;
  }

  /** Kept apart, or the JIT compiles a copy of it into every place that adds a token. */
  private void grow() {
    kinds = Arrays.copyOf(kinds, size * 2);
    lines = Arrays.copyOf(lines, size * 2);
    texts = Arrays.copyOf(texts, size * 2);
  }

  Token peek() {
    return KINDS[kinds[position]];
  }

  Token peek(int ahead) {
    return KINDS[kinds[Math.min(position + ahead, size - 1)]];
  }

  int line() {
    return lines[position];
  }

  String text() {
    return texts[position];
  }

  /** Moves on, though never past the end. */
  void skip() {
    if (position < size - 1) {
      position++;
    }
  }

  boolean accept(Token kind) {
    if (peek() != kind) {
      return false;
    }
    position++;
    return true;
  }

  /** Consumes a token of this kind and returns its text. */
  String expect(Token kind) {
    if (peek() != kind) {
      throw unexpected();
    }
    if (kind == Token.NAME && text().length() > Parser.MAX_NAME) {
      throw nameTooLong();
    }
    return texts[position++];
  }

  SyntaxProblem nameTooLong() {
    return new SyntaxProblem(line(), "a name of more than " + Parser.MAX_NAME + " characters");
  }

  SyntaxProblem unexpected() {
    return new SyntaxProblem(line(), "syntax that is not Python 3");
  }
}
