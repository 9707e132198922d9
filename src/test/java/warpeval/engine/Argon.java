package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import warpeval.io.Disk;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Edits;
import warpeval.testing.Sandbox;

/** A small molecular-dynamics run whose seam no recipe fits, and patches for it. */
record Argon(Sandbox box) {
  static final Path FILES = Sandbox.PROJECT.resolve("src/test/resources/warpeval/authors");
  static final String DENSE = Disk.text(FILES.resolve("dense.py"));
  static final String KERNEL = Disk.text(FILES.resolve("kernel.py"));
  static final String SWITCH = "os.environ.get('FAST') == '1'";
  static final String SUPPORTED = "getattr(positions, 'dtype', '') == 'float64' and len(positions)";
  private static final String FIRST_LINE = "        if self.neighbours is None:\n";

  static Argon in(Path root) {
    var box = new Sandbox(root);
    Disk.copy(FILES.resolve("argon"), box.repo);
    return new Argon(box);
  }

  /** The workload is too short for Gate F to mean anything, so it is disowned. */
  static JsonNode evaluate(Sandbox box, String seam, String... options) {
    box.commit();
    return box.evaluate(
        Sandbox.with(
            List.of("--intent", "optional", "--seam", seam, "--fact", "representative=no"),
            options));
  }

  JsonNode evaluate(String... options) {
    return evaluate(box, "potential.py::LennardJones.calculate", options);
  }

  Edits routed(String module) {
    return Edits.of(box.repo)
        .write("fast.py", module)
        .replace("potential.py", "import numpy", "import os\n\nimport numpy")
        .replace(
            "potential.py",
            FIRST_LINE,
            """
                    if %s and %s:
                        import fast

                        self.results["energy"], self.results["forces"] = fast.pair_terms(positions)
                        return
            """
                    .formatted(SWITCH, SUPPORTED)
                + FIRST_LINE);
  }

  /** Hands the edits in, and gives the row that they end as. */
  Route add(String kind, Edits edits) {
    box.json("solution", "add", edits.saved(), "--kind", kind, "--enable", "FAST=1");
    List<Route> attempts = state().attempts(kind.equals("warp"));
    return attempts.get(attempts.size() - 1);
  }

  String check(Edits edits) {
    return box.run("solution", "check", edits.saved(), "--enable", "FAST=1").out();
  }

  SeamState state() {
    return box.evaluation().selected().get(0);
  }

  static void assertValid(Sandbox box) {
    assertThat(box.run("validate", "warp-evaluation-report", "--repo", "sim").out())
        .endsWith("The report is valid.\n");
  }
}
