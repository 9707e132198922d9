package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;

/** ASE's neighbour searches, with their kernels on Warp's CPU device behind the CUDA double. */
@Tag("python")
@Tag("heavy")
class NeighbourListTest {
  private static final String CRYSTAL_AND_CLUSTER =
      """
      from ase.build import bulk
      from ase.cluster import Icosahedron
      from ase.geometry import get_duplicate_atoms
      from ase.neighborlist import neighbor_list

      crystal = bulk("Cu").repeat(6)
      crystal.rattle(0.05)
      for atoms in (Icosahedron("Cu", %d), crystal):
          %s
      """;

  /** The cluster is large enough for its memory to pass Gate F. */
  @Test
  void theNeighbourListPassesItsContractInAPeriodicCellAndInTheOpen(@TempDir Path root) {
    passes(
        root, "neighborlist.py::primitive_neighbor_list", 7, "neighbor_list('ijdDS', atoms, 3.0)");
  }

  @Test
  void theSearchForDuplicatesPassesItsContract(@TempDir Path root) {
    passes(root, "geometry/geometry.py::get_duplicate_atoms", 4, "get_duplicate_atoms(atoms, 2.5)");
  }

  private static void passes(Path root, String symbol, int shells, String call) {
    Sandbox box = new Sandbox(root).withCudaDouble(true).withScriptedSweeps();
    box.file("workload.py", CRYSTAL_AND_CLUSTER.formatted(shells, call)).commit();
    box.start(
        "--package",
        "ase",
        "--seam",
        "ase/" + symbol,
        "--workload",
        "python workload.py",
        "--intent",
        "optional");
    box.waive("kd-tree");

    JsonNode status = box.json("authorize");
    // Only the neighbour list has an order of its own.
    if (call.startsWith("neighbor_list")) {
      assertThat(status.path("next").get(0).asText()).endsWith("--oracle recipe");
      status = box.json("resume", "--oracle", "recipe");
    }
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    SeamState seam = box.evaluation().selected().get(0);
    assertThat(seam.fit().orElseThrow().roles())
        .containsOnlyKeys("points", "radius", "cell", "periodic");
    assertThat(seam.baselines()).contains("cell-list");
    assertThat(seam.route(Route.WARP).orElseThrow().audit().regressed()).isZero();
  }
}
