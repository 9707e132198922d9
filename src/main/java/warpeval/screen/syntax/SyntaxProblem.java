package warpeval.screen.syntax;

/** Why one statement could not be parsed. It has no stack trace, since broken files have many. */
public final class SyntaxProblem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int line;
  private final String reason;

  SyntaxProblem(int line, String reason) {
    super(reason, null, false, false);
    this.line = line;
    this.reason = reason;
  }

  public int line() {
    return line;
  }

  public String reason() {
    return reason;
  }
}
