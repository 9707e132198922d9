package warpeval.engine.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.engine.work.PatchSet;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.environments.Interpreter;
import warpeval.measure.process.Runner;
import warpeval.measure.workspace.Batch;
import warpeval.protocol.measured.CudaDevice;

/** The GPU that a sweep's job got. On a cluster, it need not be the one that was probed. */
record JobsGpu(SweepJob job) {
  List<Batch.Step> steps(Interpreter interpreter, String device) {
    if (job.patchSets().stream().noneMatch(PatchSet::onWarp)) {
      return List.of();
    }
    List<String> arguments =
        List.of("-m", "warp_eval.sweep.which_gpu", device, answer().toString());
    Runner.Job asking = interpreter.ownJob(folder(), arguments, folder(), Map.of());
    return List.of(new Batch.Step("asking which GPU this is", asking, false));
  }

  Optional<CudaDevice> device() {
    return job.batch().hasEnded(folder()) && job.batch().ending(folder()).finished().ok()
        ? Optional.of(Json.as(Disk.json(answer()), CudaDevice.class))
        : Optional.empty();
  }

  private Path answer() {
    return folder().resolve("device.json");
  }

  private Path folder() {
    return job.folder().resolve("gpu");
  }
}
