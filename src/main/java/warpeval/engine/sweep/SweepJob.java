package warpeval.engine.sweep;

import java.nio.file.Path;
import java.util.List;
import warpeval.engine.work.Copies;
import warpeval.engine.work.PatchSet;
import warpeval.measure.workspace.Batch;
import warpeval.protocol.state.SeamState;

/**
 * One sweep's job. Its folder follows from what is measured, so a later command finds it again:
 * queued, finished, or cut short with its finished cases in it.
 */
public record SweepJob(Batch batch, Copies copies, List<PatchSet> patchSets) {
  /** The job is with the cluster. Its step is run again when it has ended. */
  public static final class Waiting extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final transient Path job;

    Waiting(Path job) {
      this.job = job;
    }

    public Path job() {
      return job;
    }
  }

  public static String name(SeamState seam, int stage) {
    return seam.fileStem() + "-stage" + stage;
  }

  Path folder() {
    return batch.folder();
  }
}
