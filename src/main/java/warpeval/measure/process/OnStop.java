package warpeval.measure.process;

import warpeval.io.HostError;

/** Something to do if the whole tool is stopped, as by Ctrl-C, before it is withdrawn. */
public final class OnStop {
  private static final String THREAD = "warp-eval stopping";
  private static final String INTERRUPTED =
      "Interrupted. Finished work is kept, and `resume` goes on from there.";

  private final Thread hook;

  public OnStop(Runnable action) {
    hook = new Thread(action, THREAD);
    change(() -> Runtime.getRuntime().addShutdownHook(hook));
  }

  public void withdraw() {
    change(() -> Runtime.getRuntime().removeShutdownHook(hook));
  }

  /** Once the tool is stopping, only such an action may go on. */
  private static void change(Runnable hooks) {
    try {
      hooks.run();
    } catch (IllegalStateException stopping) {
      if (!Thread.currentThread().getName().equals(THREAD)) {
        throw interrupted(stopping);
      }
    }
  }

  public static HostError interrupted(Exception cause) {
    return new HostError(INTERRUPTED, cause);
  }

  public static boolean isInterruption(RuntimeException thrown) {
    return INTERRUPTED.equals(thrown.getMessage());
  }
}
