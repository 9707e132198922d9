package warpeval.protocol;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the workload's time and memory went.
 *
 * @param stages the seams that the workload called, costliest first
 * @param unobserved the reason, by seam id, for each seam whose calls could not be seen
 */
public record Census(Measurement whole, List<Stage> stages, Map<String, String> unobserved) {
  /**
   * One seam's calls.
   *
   * @param steadyCalls whether every pass made the same number of calls
   * @param busySeconds the time during which any thread was inside it
   * @param within seconds spent inside each enclosing seam
   * @param noFloor why the seam cannot be stubbed, if it cannot
   */
  public record Stage(
      String seam,
      long calls,
      boolean steadyCalls,
      double inclusiveSeconds,
      double busySeconds,
      Map<String, Double> within,
      Measurement perCall,
      @Nullable String noFloor) {
    /** Whether the seam's own timer says that making it free could not speed this run up 1.5×. */
    public boolean minorIn(Measurement run) {
      return busySeconds / run.seconds() < 1 - 1 / Figures.DIFFERENCE;
    }
  }

  public Optional<Stage> stage(Seam seam) {
    return stages.stream().filter(stage -> stage.seam().equals(seam.id())).findFirst();
  }

  public double share(Stage stage) {
    return stage.busySeconds() / whole.seconds();
  }
}
