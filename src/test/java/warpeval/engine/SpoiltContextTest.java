package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.testing.Edits;
import warpeval.testing.Sandbox;

/** Today's code spoils the double's context on one made-up input, as a bad index would. */
@Tag("python")
@Tag("heavy")
class SpoiltContextTest {
  private static final String LIBRARY =
      """
      import os
      import numpy as np
      import warp as wp

      @wp.kernel
      def touch(x: wp.array(dtype=float)):
          x[0] = 1.0

      def seam(x):
          if len(x) == 1:
              in_host_memory = wp.array(ptr=x.ctypes.data, dtype=float, shape=1, device="cuda:0")
              wp.launch(touch, 1, [in_host_memory], device="cuda:0")
          y = wp.array(np.ascontiguousarray(x), device="cuda:0").numpy()
          return 2 * y
      """;

  @Test
  void aFaultInALaterCaseIsStillFound(@TempDir Path root) {
    Sandbox box =
        new Sandbox(root)
            .withCudaDouble(true)
            .withScriptedSweeps()
            .file("lib.py", LIBRARY)
            .file("run.py", "import numpy, lib\nprint(lib.seam(numpy.linspace(1, 2, 50)).sum())\n");
    box.commit().evaluate("--seam", "lib.py::seam", "--fact", "representative=no");
    String wrongWhenStrided =
        Edits.of(box.repo)
            .replace(
                "lib.py",
                "    return 2 * y",
                "    if os.environ.get('FAST'):\n"
                    + "        return y + y + (not x.flags.contiguous)\n"
                    + "    return 2 * y")
            .saved();
    assertThat(
            box.run("solution", "check", wrongWhenStrided, "--enable", "FAST=1", "--kind=baseline")
                .out())
        .contains("FAILED", "strided arrays: 50 of 50 outputs disagree");
  }
}
