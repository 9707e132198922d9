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
import warpeval.journal.Journal;
import warpeval.measure.process.Runner;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Survey;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;
import warpeval.testing.Script;

/** Stage 2 with a workload, one approval and nothing else. Pauses fix the shares. */
class ProfileChoosesTest {
  private static final String CALLS =
      "import sys, time\nimport numpy as np\npoints = np.random.default_rng(0).random((300, 3))\n";

  private static final String DIFFUSION =
      """
      import time
      import numpy as np

      def laplacian(u):
          return np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1) - 4 * u

      def step(u, rate):
          return u + rate * laplacian(u)

      def main():
          u = np.random.default_rng(0).random((500, 500))
          for _ in range(200):
              u = step(u, 0.1)
          print(u.mean())
      """;

  private static final String SEAM = "contacts.py::close_pairs";

  private Sandbox box;

  /** What follows stage 2 starts with a run that visits the seam, so failing that ends the test. */
  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
    Runner real = box.runner;
    box.runner =
        (authorization, job) -> {
          if (!Journal.read(box.evaluationFolder().journal()).selected().isEmpty()
              && !isRun(job, "floor|time")) {
            Disk.write(job.log(), "left out\n");
            return 1;
          }
          return real.run(authorization, job);
        };
  }

  @Test
  @Tag("python")
  @Tag("heavy")
  void theWidestStageThatTheCompilerServesIsChosenAndTheTreeIsDrawn() {
    box.file("heat.py", DIFFUSION).file("run.py", "import heat\nheat.main()\n").evaluate();

    assertThat(selected()).containsExactly("step");
    assertThat(box.evaluation().census().orElseThrow().survey().calls())
        .extracting(Survey.Call::symbol)
        .containsSubsequence("main", "step", "laplacian");
    assertThat(box.markdown()).contains("│ │ └ `laplacian`", "part of B1");
    box.assertValid();
  }

  @Test
  @Tag("heavy")
  void aDriverHidesNoOtherStage() {
    String driver =
        """
        import contacts
        def tally():
            end = time.time() + 0.3
            while time.time() < end:
                pass
        def checkpoint():
            time.sleep(0.2)
        for step in range(2):
            contacts.close_pairs(points, 0.1)
            tally()
            checkpoint()
        """;
    box.file("contacts.py", Projects.slow(0.8)).file("run.py", CALLS + driver).evaluate();

    assertThat(selected()).containsExactly("close_pairs");
    assertThat(box.evaluation().census().orElseThrow().others())
        .extracting(Census.HotSpot::symbol)
        .anyMatch(symbol -> symbol.startsWith("<time asleep"))
        .contains("tally");
  }

  @Test
  void aHotFunctionThatStageOneDidNotReadNeedsNoSecondApproval() {
    box.withCandidate()
        .file("examples/heat.py", DIFFUSION)
        .scripted()
        .calls("examples/heat.py::step", 200, 1);
    box.evaluate("--workload", "python examples/heat.py");

    assertThat(selected()).containsExactly("step");
    assertThat(box.evaluation().all(Event.Approved.class)).hasSize(1);
  }

  @Test
  void aContextDocumentSpeaksOfAFunctionThatOnlyTheProfileFound(@TempDir Path elsewhere) {
    Path rules = elsewhere.resolve("rules.md");
    Disk.write(rules, "`step` must stay CPU-only.\n");
    Path sameName = elsewhere.resolve("team/rules.md");
    Disk.write(sameName, "We can accept a slowdown of 15%.\n");
    box.withCandidate()
        .file("examples/heat.py", DIFFUSION)
        .scripted()
        .calls("examples/heat.py::step", 200, 1);
    box.evaluate(
        "--workload",
        "python examples/heat.py",
        "--context",
        sameName.toString(),
        "--context",
        rules.toString());

    Seam step = box.evaluation().selected().get(0).seam();
    assertThat(box.evaluation().facts().stated(step).holds(FactKey.CPU_ONLY))
        .hasValueSatisfying(fact -> assertThat(fact.source().cite()).startsWith("(2) rules.md:1"));
  }

  @Test
  void aWorkloadBringsInSideCodeIfTheRestHasNoCandidate() {
    box.file("lib.py", "def name():\n    return 'heat'\n").file("examples/heat.py", DIFFUSION);

    assertThat(box.state("start", "sim")).isEqualTo("NO_CANDIDATE");
    assertThat(box.start().path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
  }

  @Test
  @Tag("python")
  void anExcludedFileStaysOutsideTheScope() {
    box.withCandidate().file("heat.py", DIFFUSION).file("run.py", "import heat\nheat.main()\n");

    assertThat(box.evaluate("--exclude", "heat.py").path("message").asText())
        .contains("hot stage outside the approved scope");
  }

  @Test
  void negligibleSeamsCostNoRun() {
    Script script = box.scripted();
    for (int at = 0; at < 30; at++) {
      box.file("m" + at + ".py", Sandbox.ALL_PAIRS);
      script.calls("m" + at + ".py::close_pairs", 1, at == 0 ? 1.5 : 1e-4);
    }
    JsonNode status = box.evaluate();
    assertThat(box.evaluation().watched()).hasSize(1);
    assertThat(status.findValuesAsText("status")).filteredOn("screened out"::equals).hasSize(29);
    assertThat(box.evaluation().all(Event.FloorSettled.class)).hasSize(1);
  }

  @Test
  void aTinySeamEndsAtGateFWithoutAFloorAndAnotherWorkloadReopensIt() {
    Script script = box.withCandidate().scripted().sleeps(2);
    script.calls(SEAM, 1, 1e-4);

    assertThat(box.evaluate("--workload", "python run.py 9").path("gate").asText()).isEqualTo("F");
    assertThat(box.jobs).noneMatch(job -> isRun(job, "floor"));
    box.assertValid();

    script.sleeps(0).calls(SEAM, 1, 1.5);
    box.json("resume", "--workload", "python run.py 300");
    assertThat(selected()).containsExactly("close_pairs");
  }

  @Test
  @Tag("python")
  void aRunThatIsMostlyStartUpAsksForALongerOne() {
    assertThat(doubt("import scipy.stats, scipy.signal\n"))
        .contains("is start-up", "more steps or data");
  }

  @Test
  @Tag("python")
  @Tag("heavy")
  void workInProgramsThatWereNotSeenFiresNoGate() {
    assertThat(
            doubt(
                "import subprocess\n"
                    + "subprocess.run([sys.executable, '-I', '-c', 'import time;"
                    + " time.sleep(2)'])\n"))
        .contains("programs that could not be observed");
  }

  @Test
  void aRunThatTheWindowCutShortFiresNoGate() {
    box.scripted().sleeps(2).calls(SEAM, 1, 0.02);
    assertThat(doubt("", "--window", "1")).contains("--window cut that run short");
  }

  @Test
  void stagesThatAreSmallAloneAndLargeTogetherAllGoOn() {
    Script script = box.scripted().sleeps(0.5);
    for (String name : List.of("a", "b", "c")) {
      box.file(name + ".py", Sandbox.ALL_PAIRS);
      script.calls(name + ".py::close_pairs", 1, 0.6);
    }
    box.evaluate("--objective", "latency");
    assertThat(selected()).hasSize(3);
  }

  @Test
  void nearTheThresholdTheRunsAreRepeated() {
    box.withCandidate().scripted().sleeps(2).calls(SEAM, 1, 0.8);

    assertThat(box.evaluate("--objective", "latency").path("gate").asText()).isEqualTo("F");
    assertThat(box.jobs).filteredOn(job -> isRun(job, "floor")).hasSize(3);
  }

  private String doubt(String rest, String... options) {
    box.file("contacts.py", Projects.slow(0.02))
        .file("run.py", CALLS + rest + "import contacts\ncontacts.close_pairs(points, 0.1)\n");
    JsonNode status = box.evaluate(Sandbox.with(List.of("--objective", "latency"), options));
    assertThat(status.path("missing").asText()).isEqualTo("a representative workload");
    return status.path("message").asText();
  }

  private List<String> selected() {
    return box.evaluation().selected().stream().map(work -> work.seam().symbol()).toList();
  }

  private static boolean isRun(Runner.Job job, String modes) {
    return job.log().toString().matches(".*-workload-(" + modes + ")/.*");
  }
}
