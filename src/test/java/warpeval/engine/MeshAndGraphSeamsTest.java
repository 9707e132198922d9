package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;

/** Recipes bind to trimesh's own code, and their patches pass its contracts on the CUDA double. */
@Tag("python")
@Tag("heavy")
class MeshAndGraphSeamsTest {
  private static final List<String> SEAMS =
      List.of(
          "trimesh/ray/ray_triangle.py::RayMeshIntersector.intersects_first",
          "trimesh/graph.py::connected_component_labels",
          "trimesh/proximity.py::signed_distance",
          "trimesh/proximity.py::closest_point_naive");
  private static final String WORKLOAD =
      """
      import numpy as np
      import trimesh

      mesh = trimesh.creation.torus(2.0, 0.7, major_sections=16, minor_sections=8)
      random = np.random.default_rng(0)
      for _ in range(2):
          points = random.normal(size=(100, 3))
          mesh.ray.intersects_first(points + (0, 0, 5), random.normal(size=(100, 3)) - (0, 0, 5))
          trimesh.graph.connected_component_labels(random.integers(300, size=(200, 2)), 300)
          trimesh.proximity.signed_distance(mesh, points)
          trimesh.proximity.closest_point_naive(mesh, points[:30])
      """;

  @Test
  void fourSeamsGetWarpPatchesThatPassWithNoRegression(@TempDir Path root) {
    Sandbox box =
        new Sandbox(root)
            .withCudaDouble(true)
            .withScriptedSweeps()
            .file("workload.py", WORKLOAD)
            .commit();
    // A workload that is not representative leaves Gate F open, so it can be small.
    box.start(
        Sandbox.with(
            SEAMS.stream().map(seam -> "--seam=" + seam).toList(),
            "--package",
            "trimesh",
            "--workload",
            "python workload.py",
            "--fact",
            "representative=no",
            "--intent",
            "optional"));
    box.waive("box-tree", "kd-tree", "hook-and-jump", "scipy");
    assertThat(box.json("authorize").path("next").get(0).asText()).endsWith("--oracle recipe");
    String ending = box.json("resume", "--oracle", "recipe").path("message").asText();

    List<SeamState> selected = box.evaluation().selected();
    assertThat(selected.stream().map(each -> each.seam().id()))
        .as(ending)
        .containsExactlyInAnyOrderElementsOf(SEAMS);
    for (SeamState seam : selected) {
      Route warp = seam.route(Route.WARP).orElseThrow(() -> new AssertionError(ending));
      assertThat(warp.status()).as(warp.note()).isEqualTo(Route.Status.PASSED);
      assertThat(warp.author()).isEqualTo(Route.Author.RECIPE);
      assertThat(warp.audit().regressed()).isZero();
    }
  }
}
