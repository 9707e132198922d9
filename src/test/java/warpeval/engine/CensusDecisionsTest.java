package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;
import warpeval.testing.Script;

/** What the census makes the tool ask, and take back. */
class CensusDecisionsTest {
  private static final String LIBRARY =
      "def total(values):\n"
          + "    return sum(values)\n\n"
          + "def settle():\n"
          + "    pass\n\n"
          + "def step(x):\n"
          + "    return x\n";

  private Sandbox box;
  private Script script;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root).file("lib.py", LIBRARY);
    script = box.scripted();
  }

  private JsonNode evaluate(String... options) {
    return box.evaluate(Sandbox.with(List.of("--objective", "latency"), options));
  }

  private JsonNode withHotStage() {
    script.calls("lib.py::total", 1, 1e-4);
    script.calls("lib.py::settle", 1, 1.5);
    JsonNode paused = evaluate("--seam", "lib.py::total");
    assertThat(paused.path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(paused.path("message").asText())
        .contains("hot stage outside the approved scope", "lib.py:4 settle");
    assertThat(box.run("validate", "warp-evaluation-report").exit()).isZero();
    return paused;
  }

  @Test
  void aHotStageOutsideTheScopeWaitsForApprovalAndThenIsASeam() {
    withHotStage();
    int jobs = box.jobs.size();
    assertThat(box.state("resume")).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(box.jobs).hasSize(jobs);
    box.json("authorize", "--stage", "2");
    assertThat(box.evaluation().selected())
        .extracting(work -> work.seam().symbol())
        .containsExactly("settle");
  }

  @Test
  void aRefusedHotStageLeavesTheApprovedScopeAndKeepsItsRow() {
    withHotStage();
    assertThat(box.state("authorize", "--decline")).isEqualTo("RUNNING");
    assertThat(box.json("resume").path("gate").asText()).isEqualTo("F");
    assertThat(box.evaluation().all(Event.Profiled.class)).hasSize(1);
    assertThat(box.markdown()).contains("settle");
  }

  @Test
  void tinyDependentCallsGetOneQuestionWhoseAnswerDecidesGateB() {
    script.calls("lib.py::step", 3000, 0.1);
    JsonNode asked =
        evaluate("--seam", "lib.py::step", "--fact", "serial=no", "--fact", "representative=no");
    assertThat(asked.path("missing").asText()).isEqualTo("an answer on the boundary");
    assertThat(asked.at("/next/1").asText()).contains("fixed-boundary@lib.py::step=yes");
    JsonNode ended = box.json("resume", "--fact", "fixed-boundary@lib.py::step=yes");
    assertThat(ended.path("gate").asText()).isEqualTo("B");
    assertThat(box.evaluation().all(Event.Profiled.class)).hasSize(1);
  }

  @Test
  void gateFIsReopenedOnceTheNeighbourIsFaster() {
    box.withCandidate();
    script.calls("contacts.py::close_pairs", 2, 3.2).fittingARecipe();
    script.calls("lib.py::settle", 1, 1.3);
    evaluate("--seam", "contacts.py::close_pairs", "--seam", "lib.py::settle", "--budget", "1s");
    SeamState settle = box.evaluation().selected().get(1);
    assertThat(settle.last(Event.Removed.class).orElseThrow().removal().title())
        .isEqualTo("Gate F");
    assertThat(settle.removal()).isEmpty();
    assertThat(settle.last(Event.Reopened.class).orElseThrow().fact()).contains("strongest routes");
  }
}
