package warpeval.io;

/** Bad usage or input. The message names the cause and the fix, and is all that the user sees. */
public final class UserError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UserError(String message) {
    super(message);
  }

  public UserError(String message, Throwable cause) {
    super(message, cause);
  }
}
