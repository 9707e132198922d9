package warpeval.evidence.input;

/** The memory that the importers of one command may hold, so that they stop before Java does. */
public final class HeapBudget {
  private long left;

  public HeapBudget(long bytes) {
    left = bytes;
  }

  public static HeapBudget ofHeap() {
    return new HeapBudget(Runtime.getRuntime().maxMemory() / 2);
  }

  boolean take(long bytes) {
    left -= bytes;
    return left >= 0;
  }
}
