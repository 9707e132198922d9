package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.measure.process.HostProbes;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;

/** Whole evaluations that need more than the pinned test environment. */
@Tag("python")
class RealProjectTest {
  private static final String TORUS =
      """
      import numpy as np
      import trimesh

      mesh = trimesh.creation.torus(1.0, 0.3, major_sections=96, minor_sections=48)
      random = np.random.default_rng(0)
      for _ in range(14):
          near = mesh.triangles_center[random.integers(len(mesh.faces), size=2000)]
          trimesh.proximity.closest_point(mesh, near + random.normal(0, 0.05, near.shape))
      """;

  @Test
  @Tag("heavy")
  void trimeshClosestPointGoesThroughEveryStageOnTheDouble(@TempDir Path root) {
    Sandbox box =
        new Sandbox(root)
            .withCudaDouble(true)
            .timingOnly("b1-stage7")
            .file("workload.py", TORUS)
            .commit();
    box.start("--package", "trimesh", "--workload", "python workload.py", "--intent", "optional");

    // trimesh has its own choice between the faces that share an edge.
    assertThat(box.json("authorize").path("next").get(0).asText()).endsWith("--oracle recipe");
    JsonNode status = box.json("resume", "--oracle", "recipe");
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    SeamState seam = box.evaluation().selected().get(0);
    assertThat(seam.seam().id()).isEqualTo("trimesh/proximity.py::closest_point");
    assertThat(seam.capture().orElseThrow().method()).isEqualTo("deepcopy");
    assertThat(seam.baselines()).containsExactly("baseline", "box-tree", "kd-tree");
    assertThat(seam.route("warp").orElseThrow().audit().regressed()).isZero();
  }

  @Test
  @Tag("cuda")
  void theDemoIsDeliveredOnARealDevice(@TempDir Path root) {
    Assumptions.assumeTrue(HostProbes.showsNvidiaDriver(), "no CUDA device");
    var box = new Sandbox(root);
    box.environment.clear();
    box.environment.putAll(System.getenv());
    box.environment.put("WARP_EVAL_HOME", root.resolve("state").toString());
    JsonNode status = box.json("demo", "--authorize", "--python", Sandbox.PYTHON);
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    assertThat(box.run("validate", "warp-evaluation-report").exit()).isZero();
  }
}
