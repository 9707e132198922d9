package warpeval.measure;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over the workload showed.
 *
 * @param callers how many processes called each seam, whether or not they lived to report
 */
public record WorkloadRun(
    Finished finished, List<Observation> processes, Map<String, Integer> callers) {
  /** What one Python process saw. */
  public record Observation(
      @Nullable Long peakBytes, Map<String, Tally> seams, long launches, List<String> devices) {}

  /**
   * One seam's calls in one process.
   *
   * @param declined the calls that returned None
   * @param busyS the time during which any thread was inside it
   * @param problem why it could not be wrapped
   * @param standInProblem why its recording or its stub cannot give a floor
   */
  public record Tally(
      long calls,
      long declined,
      double inclusiveS,
      double busyS,
      double selfS,
      @Nullable Long peakBytes,
      Map<String, Double> within,
      @Nullable String problem,
      @Nullable String standInProblem) {
    private static final Tally NONE = new Tally(0, 0, 0, 0, 0, null, Map.of(), null, null);
  }

  public Tally tally(String seam) {
    return tallies(seam).max(Comparator.comparingLong(Tally::calls)).orElse(Tally.NONE);
  }

  /** Why the tally does not tell the whole story of a seam. */
  public Optional<String> blindSpot(String seam) {
    int calling = callers.getOrDefault(seam, 0);
    if (calling > 1 || (calling == 1 && tally(seam).calls() == 0)) {
      return Optional.of(
          "it runs in worker processes or in several processes, and the census follows one");
    }
    return calling == 1
        ? Optional.empty()
        : tallies(seam).flatMap(tally -> Stream.ofNullable(tally.problem())).findFirst();
  }

  /** The largest peak of any of its Python processes. */
  public @Nullable Long peakBytes() {
    return processes.stream()
        .flatMap(process -> Stream.ofNullable(process.peakBytes()))
        .max(Long::compare)
        .orElse(null);
  }

  /** The devices on which Warp kernels were launched. */
  public List<String> devices() {
    return processes.stream()
        .flatMap(process -> process.devices().stream())
        .distinct()
        .sorted()
        .toList();
  }

  public long launches() {
    return processes.stream().mapToLong(Observation::launches).sum();
  }

  private Stream<Tally> tallies(String seam) {
    return processes.stream().flatMap(process -> Stream.ofNullable(process.seams().get(seam)));
  }
}
