package warpeval.measure.workspace;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Whether the target uses a GPU without Warp's patch. Runs are watched until one loads CUDA's
 * driver, and all later ones take the GPU's lock. Work on the host alone never waits for it.
 */
public record GpuUse(Workspace workspace) {
  /** Set to a device, it has a command run under that GPU's lock. */
  public static final String LOCK = "WARP_EVAL_LOCK";

  public boolean isKnown() {
    return Files.exists(mark());
  }

  /** The file that a watched run makes when it loads the driver. */
  public Path mark() {
    return workspace.scratch().resolve("uses-gpu");
  }
}
