package warpeval.io;

/** A failure of the tool or the host, explained well enough to need no stack trace. */
public final class HostError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public HostError(String message) {
    super(message);
  }

  public HostError(String message, Throwable cause) {
    super(message, cause);
  }
}
