package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Solution;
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
      for atoms in (Icosahedron("Cu", 4), crystal):
          %s
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "neighborlist.py::primitive_neighbor_list neighbor_list('ijdDS', atoms, 3.0)",
        "geometry/geometry.py::get_duplicate_atoms get_duplicate_atoms(atoms, 2.5)"
      })
  void aSearchPassesItsContractInAPeriodicCellAndInTheOpen(String seamAndCall, @TempDir Path root) {
    String[] parts = seamAndCall.split(" ", 2);
    Sandbox box = new Sandbox(root).withCudaDouble(true);
    box.file("workload.py", CRYSTAL_AND_CLUSTER.formatted(parts[1])).commit();
    box.json("start", "sim", "--package", "ase", "--seam", "ase/" + parts[0], "--python", Sandbox.PYTHON,
        "--workload", "python workload.py", "--intent", "optional", "--budget", "1s");
    box.json("waive", "kd-tree", "--say", "The tests of the routes cover it.");

    JsonNode status = box.json("authorize");
    assertThat(status.path("state").asText()).as(status.path("message").asText()).isEqualTo("DELIVERED");
    SeamWork seam = box.evaluation().selected().get(0);
    assertThat(seam.fit().orElseThrow().roles()).containsOnlyKeys("points", "radius", "cell", "periodic");
    assertThat(seam.baselines()).contains("cell-list");
    assertThat(seam.solution(Solution.WARP).orElseThrow().audit().regressed()).isZero();
  }
}
