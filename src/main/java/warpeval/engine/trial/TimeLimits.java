package warpeval.engine.trial;

/** Shares the trial's budget out, so that a step which hangs leaves time for the others. */
record TimeLimits(int budget, long startedNanos) {
  static final int USUAL_BUDGET = 8 * 60;

  /**
   * The most that one step may take, and the point by which it must end, as parts of the budget.
   */
  enum Part {
    SETUP(0.25, 0.55),
    DEVICE(0.125, 0.55),
    HARNESS(0.0625, 0.55),
    KERNELS(0.3, 0.55),
    /** What is left over is for ending processes, validating the report and writing the file. */
    DEMO(1, 0.95);

    private final double each;
    private final double end;

    Part(double each, double end) {
      this.each = each;
      this.end = end;
    }
  }

  double spent() {
    return (System.nanoTime() - startedNanos) / 1e9;
  }

  double forAll(Part part) {
    return part.end * budget - spent();
  }

  double forOne(Part part) {
    return Math.min(part.each * budget, forAll(part));
  }
}
