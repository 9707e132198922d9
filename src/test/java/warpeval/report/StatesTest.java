package warpeval.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Json;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;
import warpeval.terminal.NextCommands;
import warpeval.terminal.StatusText;

/** However the work ends, its report says so and validates without so much as a warning. */
class StatesTest {
  private Study study;

  @BeforeEach
  void start(@TempDir Path folder) {
    study = new Study(folder);
  }

  private String markdown() {
    assertThat(study.render().findings()).isEmpty();
    return study.text(Study.MARKDOWN);
  }

  @Test
  void theGainOfACompilerOrOfThreadsIsNotCreditedToAnAlgorithm() {
    study.withBaselinesBy(Route.Author.TOOL);
    assertThat(markdown()).contains("that gain comes from the route itself, not from Warp");
  }

  @Test
  void aCompleteReportShowsEveryKindOfEvidence() {
    study.complete();
    String markdown = markdown();
    assertThat(markdown)
        .contains(
            "**Evaluation state:** complete\n",
            "comes from the route's algorithm, not from a GPU",
            "**Criterion speedup\\>=2:** (measured) pass",
            "| Warp — a patch handed in | not measured | — | not measured | — | failed:",
            "| — | `loadtxt` (`numpy.lib`) | 950 ms |",
            "**Host fallback:**",
            "by resizing the captured ones",
            "`cell-list` is faster at 20 points, and `warp-2` at 2000",
            "under a cap of 4.0 GiB, today's code fits at 2000 and runs out of memory at 20,000",
            "`cell-list` at 200,000: the budget was spent",
            "| Route | 1 call | 10 calls | 100 calls |",
            "## All patches together",
            "0 outputs regressed (by `warp-2`)");
    assertThat(markdown.lines().filter(line -> line.startsWith("- ")))
        .allMatch(
            line ->
                line.matches("- \\*\\*.*:\\*\\* \\((observed|measured|hypothesis|unknown)\\) .*"));
    assertThat(study.text("benchmarks/requirements.txt"))
        .isEqualTo("numpy==2.1.0\nwarp-lang==1.19.0\n");
  }

  @Test
  void beforeAnyMeasurementThereIsNoFigure() {
    study.concluded(new Gap(Gap.Artifact.ENTRY_POINT, 2, "", "it ended with status 1", null));
    assertThat(markdown())
        .contains("incomplete — a runnable entry point is missing", "it ended with status 1")
        .doesNotContainPattern("\\d (ms|s|MiB)\\b|×");
  }

  @Test
  void gateFLeavesACensusAndNoSeam() {
    study.profiled().gated(study.seam).gated(study.neighbour).concluded();
    assertThat(markdown()).contains("aborted — Gate F for `near_pairs`").doesNotContain("## B1");
  }

  @Test
  void withoutADeviceWarpShowsAsMissing() {
    study
        .withBaselines()
        .concluded(new Gap(Gap.Artifact.CUDA_DEVICE, 6, study.seam.id(), "none", null));
    assertThat(markdown())
        .contains("Warp was not measured, so its speed and memory here are unknown.");
    assertThat(markdown())
        .contains("| Warp | not measured | — | not measured | — |")
        .doesNotContain("Comparison by regime", "Warp init");
  }

  @Test
  void aHostWithADriverButNoDeviceIsSentToTheDoctor() {
    study
        .withBaselines()
        .concluded(new Gap(Gap.Artifact.CUDA_DEVICE, 6, study.seam.id(), "none", null));
    study.record(new Event.Delivered());
    var next = new NextCommands("warp-eval", "tide-1", "report");
    assertThat(new StatusText(study.evaluation, next, true, false, List.of()).text())
        .contains("too old for Warp", "warp-eval doctor");
    assertThat(new StatusText(study.evaluation, next, false, false, List.of()).text())
        .doesNotContain("doctor");
  }

  @Test
  void aFailedContractKeepsItsRowAndCountsItsRegressions() {
    study
        .withFailedWarp()
        .record(
            new Event.Removed(
                study.seam.id(),
                new Removal(
                    Removal.Kind.CRITERION, "Last attempt", 6, "3 outputs differ", "none is left")))
        .concluded();
    assertThat(markdown())
        .contains("aborted — Last attempt for B1", "3 outputs regressed (by `warp`)");
  }

  @Test
  void aLiveSweepHasNoColdProcessAndOverlapIsSaidBesideTheRatio() {
    study.withWarp();
    ObjectNode warp = study.raw("warp-2", 0.004, 450, 1);
    warp.withObject("/timing").set("samples_s", Json.tree(List.of(0.003, 0.004, 0.02)));
    warp.putObject("null_test").put("scale", 4).put("observed_ratio", 4).put("pass", true);
    List<Measurement> live =
        study.save(
            "b1-live",
            List.of(
                study.raw("baseline", 0.3, 400, 5), study.raw("cell-list", 0.009, 50, 5), warp));
    study
        .record(
            new Event.Measured(
                study.seam.id(),
                new Sweep(
                    7,
                    live,
                    List.of(),
                    Map.of(),
                    Map.of("sizes", "the budget was spent"),
                    true,
                    "")))
        .concluded();
    assertThat(markdown())
        .contains(
            "complete\n",
            "faster than `cell-list` (on 8 cores, ranges overlap)",
            "faster (baseline on 8 cores, ranges overlap) |",
            "some cases of B1 were not measured",
            "sizes: the budget was spent")
        .doesNotContain("Comparison by regime");
  }

  @Test
  void afterAMoveNoEarlierRecordIsUsed() {
    study.complete().record(new Event.Moved("2025-03-09"));
    assertThat(markdown())
        .contains("an approval is missing", "| B1 | `near_pairs`")
        .doesNotContain("stage7.jsonl", "census.jsonl");
    study.approve().profiled();
    assertThat(markdown())
        .contains("results/census-3.jsonl", "moved to another host on 2025-03-09")
        .doesNotContain("stage7.jsonl");
  }

  @Test
  void aStageFoundByTheCensusWaitsForApproval() {
    study
        .profiled()
        .record(
            new Event.SeamsFound(List.of(new Seam("numpy.lib", "loadtxt", 3, null))),
            new Event.TargetChanged(List.of("cache/grid.npy")));
    assertThat(markdown())
        .contains("incomplete — ", "outside the approved scope", "`cache/grid.npy` changed");
  }

  @Test
  void onlyANamedObjectiveGetsASection() {
    study.complete();
    assertThat(markdown()).doesNotContain("### Objective");
    study.configure(Map.of(), List.of(Objective.MAINTAINABILITY));
    assertThat(markdown())
        .contains(
            "### Objective: maintainability\n\n- **Patch:** (observed) `cell-list` adds 1 line");
  }

  @Test
  void warpsCachedKernelsAreSetAgainstARoutesCachedOnes() {
    study.routeCompiles = true;
    study.complete();
    assertThat(markdown())
        .contains(
            "| `cell-list`, empty cache |",
            "| `cell-list`, cached kernels |",
            "empty kernel cache (against today's code) |",
            "cached kernels (against `cell-list`) |");
  }

  @Test
  void aTableWithNothingOfWarpIsOneLineAndWhatWasLeftOutIsNamed() {
    List<Measurement> warm =
        study
            .withBaselines()
            .save(
                "b1-brief",
                List.of(study.raw("baseline", 0.3, 400, 5), study.raw("cell-list", 0.009, 50, 5)));
    study.record(
        new Event.Measured(
            study.seam.id(),
            new Sweep(
                5,
                warm,
                List.of(),
                Map.of(),
                Map.of("baseline_cold", "the budget was spent"),
                false,
                "")));
    assertThat(markdown())
        .contains(
            "**Warp against the fastest route without it:** (unknown) not measured. It would be set"
                + " beside",
            "`baseline_cold`: the budget was spent");
  }
}
