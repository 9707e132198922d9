package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.testing.Sandbox;

/** A seam that only forked workers call, on the CUDA double. */
@Tag("python")
@Tag("heavy")
class ForkingWorkloadTest {
  private static final String LIBRARY =
      """
      import numpy as np

      def seam(x):
          out = np.empty_like(x)
          for i in range(len(x)):
              out[i] = x[i] * x[i] + 1.0
          return out
      """;
  private static final String WORKLOAD =
      """
      import multiprocessing, os
      import numpy as np
      import lib

      def work(seed):
          return lib.seam(np.random.default_rng(seed).random(20000)).sum()

      if "START_CUDA" in os.environ:
          import warp
          warp.init()
      with multiprocessing.get_context("fork").Pool(2) as pool:
          print(pool.map(work, range(4)))
      """;

  @Test
  void aForkAfterCudaHasStartedIsNotHeldAgainstWarpAndOneBeforeItRunsOnWarp(@TempDir Path root) {
    Sandbox box =
        new Sandbox(root)
            .withCudaDouble(true)
            .withScriptedSweeps()
            .file("lib.py", LIBRARY)
            .file("run.py", WORKLOAD);
    box.environment.put("START_CUDA", "1");
    JsonNode late = box.commit().evaluate("--seam", "lib.py::seam", "--fact", "representative=no");
    assertThat(late.path("state").asText()).isEqualTo("INCOMPLETE");
    assertThat(late.path("message").asText())
        .contains("forked after CUDA had started", "`spawn` or `forkserver`");

    box.environment.remove("START_CUDA");
    box.json("resume");
    Route last = box.evaluation().last(Event.SolutionSettled.class).orElseThrow().solution();
    assertThat(last.onWarp()).isTrue();
    assertThat(last.status()).isEqualTo(Route.Status.PASSED);
  }
}
