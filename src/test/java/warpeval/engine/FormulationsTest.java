package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;
import warpeval.testing.Script;

/** A seam to which tiles, a graph and a kept array all apply. */
class FormulationsTest {
  private static final String SEAM =
      """
      import numpy as np

      def settle(u, coupling):
          for _ in range(24):
              u += 0.001 * (coupling * np.sin(u[None, :] - u[:, None])).sum(axis=1)
      """;
  private static final String CALLER =
      """
      import numpy as np
      from phases import settle

      random = np.random.default_rng(0)
      u, coupling = random.uniform(size=130), random.uniform(size=(130, 130))
      for _ in range(4):
          settle(u, coupling)
      print(u[7])
      """;

  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root).file("run.py", CALLER).file("phases.py", SEAM);
  }

  private SeamState state() {
    return box.evaluation().selected().get(0);
  }

  private String caveat() {
    return box.markdown()
        .lines()
        .filter(line -> line.contains("Unmeasured route"))
        .findFirst()
        .orElseThrow();
  }

  private void assertDelivered(JsonNode status) {
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void eachIsAPatchAndARowOfItsOwn() {
    box.withCudaDouble(false).timingOnly("b1-stage7");
    Argon.evaluate(box, "phases.py::settle");
    assertThat(state().routes().stream().filter(route -> state().compiled(route).isPresent()))
        .extracting(Route::name)
        .containsExactly("warp", "warp-tiled", "warp-graph", "warp-kept");
    assertThat(caveat()).contains("tiles", "graph capture", "kept on the device");
    Argon.assertValid(box);

    box.withCudaDouble(true);
    assertDelivered(box.json("resume"));
    assertThat(state().measuredEndToEnd()).isTrue();
    assertThat(state().prototypes())
        .containsExactly("warp", "warp-tiled", "warp-graph", "warp-kept")
        .allSatisfy(
            name -> assertThat(box.markdown()).contains("`solutions/b1-" + name + ".patch`"));
    assertThat(caveat()).doesNotContain("tiles", "graph", "kept");
    assertThat(box.markdown())
        .containsPattern("Measured with Warp:\\*\\* `warp` takes .*`warp-\\w+` takes");
  }

  @Test
  void oneThatIsWrongOrCannotBeTimedCostsTheOthersNothing() {
    scripted().getsWrongResultsFrom("warp-tiled").crashesWhileTiming("warp-graph");

    assertDelivered(Argon.evaluate(box, "phases.py::settle"));
    assertThat(state().prototypes()).containsExactly("warp", "warp-kept");
    assertThat(state().route("warp-tiled").orElseThrow().note()).contains("failed on");
    assertThat(state().route("warp-graph").orElseThrow().note()).contains("was discarded");
    assertThat(caveat()).contains("tiles or graph capture").doesNotContain("kept");
  }

  @Test
  void noneIsTriedOnceThePlainPatchHasFailed() {
    scripted().getsWrongResultsFrom("warp");

    assertThat(Argon.evaluate(box, "phases.py::settle").path("missing").asText())
        .isEqualTo("a patch");
    assertThat(state().routes().stream().filter(SeamState::isFormulation))
        .hasSize(3)
        .allMatch(route -> route.note().equals("it has the kernels of warp, which failed"));
    Argon.assertValid(box);
  }

  private Script scripted() {
    Script script = box.scripted().withGpu();
    script
        .calls("phases.py::settle", 4, 1)
        .compiled(BackEnd.WARP_TILED, BackEnd.WARP_GRAPH, BackEnd.WARP_KEPT);
    return script;
  }
}
