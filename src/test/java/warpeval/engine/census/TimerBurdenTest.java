package warpeval.engine.census;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warpeval.measure.process.Finished;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.Observation;
import warpeval.measure.python.WorkloadRun.Tally;

class TimerBurdenTest {
  private final WorkloadRun all =
      run(4.9, Map.of("pairs", tally(10, 0.9), "spring", tally(1_000_000, 0.3)));

  @Test
  void theWorkloadIsTimedWithoutTheTimersOfItsTinyCalls() {
    Set<String> burdens = all.slowedByTimersOf(List.of("pairs", "spring"));
    assertThat(burdens).containsExactly("spring");
    WorkloadRun merged =
        run(1.2, Map.of("pairs", tally(10, 0.8))).withTallies(Map.of("spring", 0.4), all);
    assertThat(merged.finished().seconds()).isEqualTo(1.2);
    assertThat(merged.tally("pairs").inclusiveS()).isEqualTo(0.8);
    assertThat(merged.tally("spring")).isEqualTo(all.tally("spring"));
    assertThat(merged.processes()).hasSize(1);
  }

  @Test
  void aTimerThatReadsTooMuchIsCutDownAndTheCleanRunStands() {
    WorkloadRun merged = run(0.2, Map.of()).withTallies(Map.of("spring", 0.15), all);

    assertThat(merged.finished().seconds()).isEqualTo(0.2);
    assertThat(merged.tally("spring").busyS()).isEqualTo(0.15);
  }

  private static WorkloadRun run(double seconds, Map<String, Tally> seams) {
    var finished = new Finished(0, seconds, Path.of("log"), "");
    return new WorkloadRun(
        finished, false, null, List.of(new Observation(seams, 0, List.of())), List.of(), 0, null);
  }

  private static Tally tally(long calls, double seconds) {
    return new Tally(
        calls, 0, seconds, seconds, seconds, 1, 2, 0, false, 0, Map.of(), null, null, null, null,
        null);
  }
}
