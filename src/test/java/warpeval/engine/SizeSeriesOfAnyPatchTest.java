package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Quoting;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Edits;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** A seam that writes in place, and a patch that is made from the brief's skeleton. */
@Tag("heavy")
class SizeSeriesOfAnyPatchTest {
  private static final String PROGRAM =
      """
      import numpy as np

      def order(u):
          assert len(u) < 300
          u[:] = np.sort(u, axis=None).reshape(u.shape)

      if __name__ == "__main__":
          for seed in range(3):
              order(np.random.default_rng(seed).random((40, 40)))
      """;
  private static final String RIGHT_WHILE_SMALL =
      """
      u = call["u"]
          if getattr(u, "ndim", 0) != 2 or not u.flags.c_contiguous:
              return NotImplemented
          u.reshape(-1)[:10_000].sort()
      """;

  @Test
  void aPatchThatIsWrongAtAnotherSizeFails(@TempDir Path root) {
    var box = new Sandbox(root);
    box.file("run.py", Projects.uncompilable(PROGRAM));
    box.evaluateWithNoBudget("run.py::order");
    Edits edits = Edits.of(box.repo);
    edits.output("git apply " + Quoting.shell(box.json("brief").path("skeleton").asText()));
    edits.replace("_run_order_outside.py", "return NotImplemented\n", RIGHT_WHILE_SMALL);
    box.json("solution", "add", edits.saved(), "--kind", "baseline");

    SeamState seam = box.evaluation().selected().get(0);
    assertThat(seam.route("outside").orElseThrow().note())
        .startsWith("outside failed on another size: it disagrees with the oracle at N = 126");
    assertThat(box.json("status").path("missing").asText()).isEqualTo("a patch");
    SizeSeries series = seam.sweep().orElseThrow().sizes().get(0);
    assertThat(series.points())
        .extracting(point -> point.variant() + " " + point.size() + " " + point.result())
        .containsExactly(
            "baseline 13 MEASURED",
            "baseline 40 MEASURED",
            "baseline 126 MEASURED",
            "baseline 400 NOT_MEASURED");
    assertThat(series.points()).noneMatch(SizeSeries.Point::unchecked);
    assertThat(box.markdown())
        .contains("Against the size N", "`u.shape[0]`", "today's code rejects the inputs")
        .doesNotContain("contract passed");
    Argon.assertValid(box);
  }
}
