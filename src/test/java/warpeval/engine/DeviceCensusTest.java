package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.measure.process.Runner;
import warpeval.testing.Sandbox;

/** Stage 2 on a workload that keeps Warp arrays on the CUDA double. */
@Tag("python")
class DeviceCensusTest {
  private static final String LIBRARY =
      """
      import time
      import numpy as np
      import warp as wp

      kept = wp.empty(8 << 20, dtype=wp.uint8, device="cuda:0")


      def hungry(positions):
          # In the double's books alone, since its arrays would cost host memory and time too.
          # They are no global here, or the stub would repeat the entries.
          from pretend_cuda.board import memory
          memory.take(512 << 20)
          memory.give_back(512 << 20, keep=False)
          offsets = positions[:, None, :] - positions[None, :, :]
          return (offsets**2).sum(axis=-1).min(axis=1)


      def settle():
          end = time.time() + 1
          while time.time() < end:
              pass
      """;

  @TempDir Path root;

  private Sandbox box(String workload) {
    return new Sandbox(root)
        .withCudaDouble(true)
        .file("lib.py", LIBRARY)
        .file("run.py", "import numpy as np\nimport lib\n" + workload);
  }

  /** The later stages would take long, and show nothing more. */
  private static void endAfterTheFloors(Sandbox box) {
    Runner real = box.runner;
    Predicate<Runner.Job> isFloor = job -> job.log().toString().contains("workload-floor");
    box.runner =
        (authorization, job) -> {
          if (job.log().toString().matches(".*(workload-floor|workload-time|records).*")
              || box.jobs.stream().noneMatch(isFloor)) {
            return real.run(authorization, job);
          }
          Disk.write(job.log(), "");
          return 1;
        };
  }

  @Test
  @Tag("heavy")
  void aShortSeamThatFillsTheGpuIsFoundAndPassesGateF() {
    Sandbox box = box("lib.hungry(np.ones((5, 3)))\nlib.settle()\n");
    box.environment.put("PRETEND_CUDA_HOST", "container");
    endAfterTheFloors(box);
    box.evaluate();
    assertThat(box.evaluation().selected())
        .extracting(work -> work.seam().symbol())
        .contains("hungry");
    assertThat(box.markdown())
        .contains("520 MiB device allocators", "98 % of the device allocators' peak");
    box.assertValid();
  }

  @Test
  @Tag("heavy")
  void aSeamThatAGraphCapturesGetsNoShare() {
    Sandbox box =
        box(
            """
            device = lib.kept.device
            device.captures[device.stream] = "a graph"
            lib.hungry(np.ones((5, 3)))
            device.captures.clear()
            """);
    JsonNode status = box.evaluate("--seam", "lib.py::hungry");
    assertThat(status.path("state").asText()).isEqualTo("INCOMPLETE");
    assertThat(status.path("message").asText()).contains("CUDA graph", "untimed");
    assertThat(box.evaluation().census().orElseThrow().stages()).isEmpty();
    box.assertValid();
  }
}
