package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.measure.process.LocalRunner;
import warpeval.protocol.state.Event;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** The ways in which measured work ends short of a complete report. */
@Tag("python")
class EndingsTest {
  private static final String SMALL_DEMO = "python drop.py --spheres 1300 --steps 4";
  private static final String PAIRS = Projects.uncompilable(Sandbox.ALL_PAIRS);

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
  void rule2AWrongKernelAbortsAtStage6AndIsNeverTimed() {
    Path bundle = box.folder.resolve("bundle");
    Disk.copy(box.bundle.root(), bundle);
    Path kernel = bundle.resolve("templates/recipes/radius-neighbours/warp_grid.py");
    Disk.write(
        kernel,
        Disk.text(kernel)
            .replace("length < limit or (rules.closed and length == limit)", "length <= limit"));
    box.bundle = new Bundle(bundle);
    box.withDemo().withCudaDouble(true);
    String contacts = "particles/contacts.py";
    box.file(contacts, Projects.uncompilable(Disk.text(box.repo.resolve(contacts))));
    start(SMALL_DEMO, "--seam", "touching_pairs");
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
  void rule2AnIncumbentThatIsWrongOnItsOwnInputsIsReportedAndNotCompared() {
    box.file("contacts.py", PAIRS.replace("k=1))", "k=1))[1:]")).file("run.py", Projects.CALLER);
    JsonNode status = evaluate("python run.py");
    assertThat(status.path("missing").asText()).isEqualTo("an oracle");
    assertThat(box.markdown()).contains("3 of 4500 outputs on the workload's own inputs disagree");
    assertThat(box.report().resolve("solutions")).doesNotExist();
  }

  @Test
  void aSeamThatIsTwoPercentOfTimeAndMemoryAbortsAtGateFAndKeepsTheCensus() {
    box.withDemo()
        .withCudaDouble(true)
        .file(
            "render.py",
            """
            import time
            import numpy as np
            from particles.box import Box
            frame = np.ones(60_000_000)
            box = Box.poured(400, seed=1)
            for _ in range(4):
                box.step()
                time.sleep(0.4)
            """);
    JsonNode status =
        evaluate("python render.py", "--seam", "particles/contacts.py::touching_pairs");
    assertThat(status.path("gate").asText()).isEqualTo("F");
    assertThat(status.path("stage").asInt()).isEqualTo(2);
    assertThat(box.markdown())
        .contains(
            "aborted — Gate F", "of the workload in 4 calls; screened out — Gate F", "peak memory")
        .doesNotContain("## B1");
    box.assertValid();
  }

  @Test
  @Tag("heavy")
  void aMissedThresholdAbortsAndKeepsItsMeasurements() {
    box.file("contacts.py", PAIRS)
        .file("run.py", Projects.CALLER)
        .file("requirements.txt", "numpy\nscipy\n")
        .withCudaDouble(true);
    JsonNode status = evaluate("python run.py", "--require", "time<=1us");
    assertThat(status.path("message").asText())
        .startsWith("ABORT — Threshold time<=1us: a warm Warp call took");
    assertThat(box.markdown())
        .contains("case `warp` in", "case `kd-tree` in", "case `cell-list` in");
    box.assertValid();
  }

  @Test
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

    JsonNode unbound = box.json("resume", "--workload", "python run.py");
    assertThat(unbound.path("missing").asText()).isEqualTo("a patch");
    assertThat(box.markdown())
        .contains(
            "no built-in recipe reproduces its results",
            "case `stage:contacts.py::close_pairs` in");
    box.assertValid();
  }

  @Test
  void anUnseededWorkloadHasNoFloorAndLeavesGateFOpen() {
    box.file(
            "lib.py",
            "import time\ndef total(values):\n    time.sleep(0.4)\n    return sum(values)\n")
        .file("run.py", "import random, time, lib\nlib.total([random.random()])\ntime.sleep(1)\n");
    assertThat(evaluate("python run.py", "--seam", "lib.py::total").path("missing").asText())
        .isEqualTo("a patch");
    assertThat(box.markdown())
        .contains("not available, since call 1 had other arguments", "Gate F stays open");
  }

  @Test
  @Tag("heavy")
  void aRouteThatFailsTheUsersCheckKeepsItsRowAndIsNoBaseline() {
    box.file("contacts.py", PAIRS).file("run.py", Projects.CALLER);
    evaluate("PYTHONPATH=. python run.py", "--check", "test -z \"$CONTACTS_CLOSE_PAIRS_ROUTE\"");
    assertThat(box.markdown())
        .contains("failed: cell-list failed on --check", "(against today's code)");
    box.assertValid();
  }

  @Test
  void anInterruptedRunLeavesAValidReportAndResumesWhereItStopped() {
    box.file("contacts.py", PAIRS).file("run.py", Projects.CALLER);
    start("python run.py");
    box.runner =
        (authorization, job) -> {
          if (job.log().toString().contains("-audit")) {
            throw new HostError("Interrupted.");
          }
          return new LocalRunner().run(authorization, job);
        };
    assertThat(box.run("authorize").exit()).isEqualTo(3);
    assertThat(box.run("status").out())
        .contains("stopped at stage 4", "Next: warp-eval resume --id");
    box.assertValid();

    box.runner = new LocalRunner();
    assertThat(box.json("resume").path("missing").asText()).isEqualTo("a CUDA device");
    assertThat(box.evaluation().all(Event.Profiled.class)).hasSize(1);
    assertThat(Disk.list(box.report().resolve("solutions")))
        .map(Disk::name)
        .containsExactly("b1-cell-list.patch", "b1-kd-tree.patch", "b1-warp.patch");
  }
}
