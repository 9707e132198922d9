package warpeval.testing;

/** Small targets that several tests evaluate. */
public final class Projects {
  /** Calls {@link Sandbox#ALL_PAIRS}. */
  public static final String CALLER =
      """
      import numpy as np
      from contacts import close_pairs

      for seed in range(3):
          close_pairs(np.random.default_rng(seed).uniform(size=(1500, 3)), 0.05)
      """;

  private Projects() {}

  /**
   * Puts a library's decorator on each function: a recipe fits as before, and the compiler refuses.
   */
  public static String uncompilable(String source) {
    return source.replace("\ndef ", "\n@np.errstate(all=\"ignore\")\ndef ");
  }

  /**
   * Two seams in one file, which only a recipe serves. Their pauses fix their shares, however busy
   * the machine is.
   */
  public static Sandbox twoSeams(Sandbox box) {
    return box.file(
            "contacts.py",
            uncompilable(
                slow(0.3)
                    + "\n\n"
                    + slow(0.3)
                        .replace("close_pairs", "touching")
                        .replace("distances < cutoff", "distances <= cutoff")
                        .replaceFirst("(?s).*?def ", "def ")))
        .file(
            "run.py",
            """
            import numpy as np
            from contacts import close_pairs, touching

            for seed in range(2):
                points = np.random.default_rng(seed).uniform(size=(300, 3))
                close_pairs(points, 0.1)
                touching(points, 0.2)
            """);
  }

  /**
   * {@link Sandbox#ALL_PAIRS} with a pause on 300 points, so that the checks' other inputs stay
   * quick.
   */
  public static String slow(double seconds) {
    return delayed("time.sleep(%s)", seconds);
  }

  /** As {@link #slow}, but computing: a function that only sleeps is never found to be hot. */
  public static String busy(double seconds) {
    return delayed(
        "end = time.perf_counter() + %s\n    while time.perf_counter() < end: pass", seconds);
  }

  private static String delayed(String delay, double seconds) {
    String statements = delay.formatted(seconds + " * (len(positions) == 300)");
    return "import time\n"
        + Sandbox.ALL_PAIRS.replace("    offsets =", "    " + statements + "\n    offsets =");
  }
}
