package warpeval.evidence.input;

/** The memory that the importers of one command may hold, so that they stop before Java does. */
public final class Allowance {
  private long left;

  public Allowance(long bytes) {
    left = bytes;
  }

  public static Allowance ofHeap() {
    return new Allowance(Runtime.getRuntime().maxMemory() / 2);
  }

  boolean take(long bytes) {
    left -= bytes;
    return left >= 0;
  }
}
