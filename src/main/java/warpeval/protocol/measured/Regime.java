package warpeval.protocol.measured;

/** The conditions under which a route is timed. */
public enum Regime {
  WARM("", "Warm process, per call", "one call"),
  COLD("_cold", "One-shot cold process, empty kernel cache", "a new process"),
  CACHED("_cached", "One-shot process, cached kernels", "a new process with cached kernels"),
  WORKLOAD("_workload", "Whole workload", "the whole workload");

  private final String suffix;
  private final String title;
  private final String phrase;

  Regime(String suffix, String title, String phrase) {
    this.phrase = phrase;
    this.suffix = suffix;
    this.title = title;
  }

  public String caseOf(String route) {
    return route + suffix;
  }

  public String title() {
    return title;
  }

  /** The same within a sentence. */
  public String phrase() {
    return phrase;
  }

  public static String routeOf(String caseName) {
    return caseName.replaceFirst("_.*", "");
  }
}
