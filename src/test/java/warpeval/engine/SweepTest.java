package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.Event;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** A sweep with time for everything, on two seams and the CUDA double. */
@Tag("heavy")
class SweepTest {
  private static Sandbox box;
  private static Sweep sweep;

  @BeforeAll
  static void evaluate(@TempDir Path root) {
    box =
        Projects.twoSeams(new Sandbox(root))
            .withCudaDouble(true)
            .timingOnly("b1-stage7", "together");
    // Without their pauses the seams are small, so the workload is disowned to keep Gate F open.
    box.file(
        "contacts.py",
        Disk.text(box.repo.resolve("contacts.py")).replace("sleep(0.3 ", "sleep(0.01 "));
    box.start(
        "--intent",
        "optional",
        "--budget",
        "1h",
        "--fact",
        "representative=no",
        "--fact",
        "memory-budget-mib=400");
    box.waive("kd-tree");
    JsonNode status = box.json("authorize");
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    sweep = box.evaluation().selected().get(0).sweep().orElseThrow();
  }

  @Test
  void sizesSpanDecadesAndTheDenseCodeMeetsTheMemoryCapWhileTheOthersGoOn() {
    SizeSeries points = sweep.sizes().get(0);
    assertThat(points.capacity("baseline")).contains(new SizeSeries.Bracket(300, 3000));
    assertThat(points.at("cell-list", 30)).isPresent();
    assertThat(points.at("cell-list", 3000)).isPresent();
    assertThat(points.at("warp", 3000).orElseThrow().device()).isNotNull();
    assertThat(sweep.holdsWrongResults()).isFalse();
    assertThat(points.of("warp")).noneMatch(point -> point.size() <= 3000 && point.unchecked());
  }

  @Test
  void oneTimeCostsAndTheWarmCallAreTakenApart() {
    Measurement cold = sweep.of("warp", Regime.COLD).orElseThrow();
    assertThat(cold.totals()).containsOnlyKeys(1, 10, 100).containsEntry(1, cold.seconds());
    assertThat(cold.totals().get(100)).isGreaterThan(cold.totals().get(10));
    assertThat(cold.phases()).containsKeys("import", "initialization", "kernels", "first_call");
    Measurement warm = sweep.of("warp", Regime.WARM).orElseThrow();
    assertThat(warm.phases()).containsKeys("build", "query", "transfers", "wrapper");
    assertThat(warm.retainedBytes()).isNotNull();
    assertThat(sweep.of("warp", Regime.WORKLOAD).orElseThrow().phases())
        .containsOnlyKeys("in_seam", "after_seam");
  }

  @Test
  void theApplicationIsTimedWithBothSeamsPatchedInOneFile() {
    Event.Combined together = box.evaluation().last(Event.Combined.class).orElseThrow();
    assertThat(together.seams()).hasSize(2);
    assertThat(together.sweep().discarded()).isEmpty();
    assertThat(together.sweep().measurements())
        .extracting(Measurement::name)
        .containsExactly("baseline_workload", "strongest_workload", "warp_workload");
  }
}
