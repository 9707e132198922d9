package warpeval.engine.work;

/** The command ends here with nothing missing: it waits for the user, or for the cluster. */
public final class Paused extends RuntimeException {
  private static final long serialVersionUID = 1L;
}
