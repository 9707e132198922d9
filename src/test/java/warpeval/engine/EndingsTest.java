package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.measure.process.Runner;
import warpeval.protocol.state.Event;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;
import warpeval.testing.Script;

/** The ways in which measured work ends short of a complete report. */
class EndingsTest {
  private static final String PAIRS = Projects.uncompilable(Sandbox.ALL_PAIRS);

  private static final String SEAM = "contacts.py::close_pairs";

  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
  }

  private void start(String workload, String... options) {
    box.start(Sandbox.with(List.of("--workload", workload), options));
  }

  private JsonNode evaluate(String workload, String... options) {
    start(workload, options);
    return box.json("authorize", "--stage", "2");
  }

  @Test
  @Tag("python")
  void rule2AnIncumbentThatIsWrongOnItsOwnInputsIsReportedAndNotCompared() {
    box.file("contacts.py", PAIRS.replace("k=1))", "k=1))[1:]")).file("run.py", Projects.CALLER);
    JsonNode status = evaluate("python run.py");
    assertThat(status.path("missing").asText()).isEqualTo("an oracle");
    assertThat(box.markdown()).contains("3 of 4500 outputs on the workload's own inputs disagree");
    assertThat(box.report().resolve("solutions")).doesNotExist();
  }

  @Test
  @Tag("python")
  @Tag("heavy")
  void aFailingWorkloadAndThenAnIdleOneLoseNothing() {
    box.file(
            "contacts.py",
            PAIRS.replace(
                "np.argwhere(np.triu(distances < cutoff, k=1))",
                "np.exp(-distances[distances < cutoff]).sum()"))
        .file("run.py", Projects.CALLER);
    JsonNode failed =
        evaluate(
            "python -c 'raise KeyError(\"no such scene\")'", "--seam", "contacts.py::close_pairs");
    assertThat(failed.path("missing").asText()).isEqualTo("a runnable entry point");
    assertThat(failed.path("message").asText())
        .contains("exit status 1, KeyError: 'no such scene'")
        .doesNotContain("Traceback");
    box.assertValid();

    JsonNode idle = box.json("resume", "--workload", "python -c 'import contacts'");
    assertThat(idle.path("message").asText()).contains("called none of the 1 seam");
    assertThat(idle.path("gate").isNull()).isTrue();

    JsonNode unbound = box.json("resume", "--workload", "PYTHONPATH=. python run.py");
    assertThat(unbound.path("missing").asText()).isEqualTo("a patch");
    assertThat(box.markdown())
        .contains(
            "no built-in recipe reproduces its results",
            "case `stage:contacts.py::close_pairs` in");
    box.assertValid();
  }

  private Script withARecipe() {
    Script script = box.withCandidate().scripted();
    script.calls(SEAM, 3, 3).fittingARecipe();
    return script;
  }

  @Test
  void rule2AWrongKernelAbortsAtStage6AndIsNeverTimed() {
    withARecipe().withGpu().getsWrongResultsFrom("warp");
    box.start();
    box.json("waive", "cell-list", "--say", "We tried that last year.");
    JsonNode status = box.json("authorize");
    assertThat(status.path("message").asText())
        .startsWith("ABORT — Contract: warp failed on ")
        .contains("disagree with the oracle");
    assertThat(status.path("stage").asInt()).isEqualTo(6);
    assertThat(status.path("gate").isNull()).isTrue();
    assertThat(box.markdown())
        .contains("aborted — Contract for B1", "waived: \"We tried that last year.\"")
        .doesNotContain(" 0 outputs regressed");
    assertThat(box.evaluation().all(Event.Measured.class))
        .noneMatch(each -> each.sweep().stage() == 7);
    box.assertValid();
  }

  @Test
  void aSeamThatIsTwoPercentOfTimeAndMemoryAbortsAtGateFAndKeepsTheCensus() {
    box.withCandidate().scripted().sleeps(1.6).calls(SEAM, 4, 0.03);
    JsonNode status = box.evaluate("--seam", SEAM);
    assertThat(status.path("gate").asText()).isEqualTo("F");
    assertThat(status.path("stage").asInt()).isEqualTo(2);
    assertThat(box.markdown())
        .contains(
            "aborted — Gate F", "of the workload in 4 calls; screened out — Gate F", "peak memory")
        .doesNotContain("## B1");
    box.assertValid();
  }

  @Test
  void aMissedThresholdAbortsAndKeepsItsMeasurements() {
    withARecipe().withGpu();
    assertThat(box.evaluate("--require", "time<=1us").path("message").asText())
        .startsWith("ABORT — Threshold time<=1us: a warm Warp call took");
    assertThat(box.markdown())
        .contains("case `warp` in", "case `kd-tree` in", "case `cell-list` in");
    box.assertValid();
  }

  @Test
  void aWorkloadWithoutAFloorLeavesGateFOpen() {
    box.withCandidate()
        .scripted()
        .sleeps(1)
        .calls(SEAM, 1, 0.4)
        .withoutAFloor("call 1 had other arguments");
    assertThat(box.evaluate("--seam", SEAM).path("missing").asText()).isEqualTo("a patch");
    assertThat(box.markdown())
        .contains("not available, since call 1 had other arguments", "Gate F stays open");
  }

  @Test
  void aRouteThatFailsTheUsersCheckKeepsItsRowAndIsNoBaseline() {
    withARecipe().failsItsCheckOn("cell-list").failsItsCheckOn("kd-tree");
    box.evaluate("--check", "./check");
    assertThat(box.markdown())
        .contains("failed: cell-list failed on --check", "(against today's code)");
    assertThat(box.jobs)
        .anyMatch(
            job ->
                Disk.name(job.log().getParent()).endsWith("-check")
                    && "cell-list".equals(job.environment().get("CONTACTS_CLOSE_PAIRS_ROUTE")));
    box.assertValid();
  }

  @Test
  void anInterruptedRunLeavesAValidReportAndResumesWhereItStopped() {
    withARecipe();
    box.start();
    Runner scripted = box.runner;
    box.runner =
        (authorization, job) -> {
          if (job.log().toString().contains("-audit")) {
            throw new HostError("Interrupted.");
          }
          return scripted.run(authorization, job);
        };
    assertThat(box.run("authorize").exit()).isEqualTo(3);
    assertThat(box.run("status").out())
        .contains("stopped at stage 4", "Next: warp-eval resume --id");
    box.assertValid();

    box.runner = scripted;
    assertThat(box.json("resume").path("missing").asText()).isEqualTo("a CUDA device");
    assertThat(box.evaluation().all(Event.Profiled.class)).hasSize(1);
    assertThat(Disk.list(box.report().resolve("solutions")))
        .map(Disk::name)
        .containsExactly("b1-cell-list.patch", "b1-kd-tree.patch", "b1-warp.patch");
  }
}
