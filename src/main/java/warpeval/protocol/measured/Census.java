package warpeval.protocol.measured;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Seam;

/**
 * Where the workload's time and memory went.
 *
 * @param stages the seams that the workload called, costliest first
 * @param unobserved the reason, by seam id, for each seam whose calls could not be seen
 * @param others the stages with a tenth or more of the time or memory that are no seam in scope
 * @param windowClosed whether the runs were stopped at the window, short of the workload's end
 * @param survey null in a census that was taken again, and in older journals
 */
public record Census(
    Measurement whole,
    List<Stage> stages,
    Map<String, String> unobserved,
    List<HotSpot> others,
    boolean windowClosed,
    @Nullable Survey survey) {
  /** With less than this share, a free stage would not speed the workload up 1.5×. */
  public static final double MAJOR = 1 - 1 / Figures.DIFFERENCE;

  /** A stage with less than this share is left alone, however many of them there are. */
  public static final double NEGLIGIBLE = 0.05;

  /**
   * A costly function that was not in scope.
   *
   * @param path relative to the target, or else a module's name
   * @param cost all of its time in the run, and the peak while it ran
   * @param memoryShare how much of the run's peak it added, if that is known
   */
  public record HotSpot(
      String path,
      String symbol,
      int line,
      boolean inTarget,
      Measurement cost,
      double timeShare,
      @Nullable Double memoryShare) {
    public Seam asSeam() {
      return new Seam(path, symbol, line, null);
    }
  }

  /**
   * One seam's calls.
   *
   * @param steadyCalls whether every pass made the same number of calls
   * @param busySeconds the time during which any thread was inside it
   * @param within seconds spent inside each enclosing seam
   * @param noFloor why the seam cannot be stubbed, if it cannot
   * @param hostFallback what shows that it computes on the host although its data is on a device
   * @param tinyCalls what shows that its calls are tiny and each waits for the last
   * @param untimed why its time leaves out some of its work, if it does
   * @param deviceRiseBytes how far it raised the peak of the device allocators, if any were in use
   */
  public record Stage(
      String seam,
      long calls,
      boolean steadyCalls,
      double inclusiveSeconds,
      double busySeconds,
      Map<String, Double> within,
      Measurement perCall,
      @Nullable String noFloor,
      @Nullable String hostFallback,
      @Nullable String tinyCalls,
      @Nullable String untimed,
      @Nullable Long deviceRiseBytes) {
    public double secondsPerCall() {
      return inclusiveSeconds / (double) calls;
    }

    public double secondsIn(Stage outer) {
      return within.getOrDefault(outer.seam(), 0.0);
    }
  }

  public Optional<Stage> stage(Seam seam) {
    return stages.stream().filter(stage -> stage.seam().equals(seam.id())).findFirst();
  }

  public double share(Stage stage) {
    return stage.busySeconds() / whole.seconds();
  }

  /** The most of the device allocators' peak that is its doing. */
  public Optional<Double> deviceShare(Stage stage) {
    return Optional.ofNullable(stage.deviceRiseBytes())
        .flatMap(rise -> Gauge.ALLOCATORS.peak(whole).map(peak -> (double) rise / (double) peak));
  }

  public Optional<Survey.Cost> sampled(Stage stage) {
    return Optional.ofNullable(survey).map(first -> first.seams().get(stage.seam()));
  }
}
