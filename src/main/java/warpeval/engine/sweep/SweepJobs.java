package warpeval.engine.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.TargetWatch;
import warpeval.io.Hashes;
import warpeval.measure.process.Scheduler;
import warpeval.measure.workspace.Batch;
import warpeval.measure.workspace.GpuUse;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.state.Event;

/** Finds, submits and collects the jobs of sweeps. */
public record SweepJobs(
    Recorder recorder,
    Environment environment,
    Workspace workspace,
    Copies copies,
    TargetWatch targetWatch) {
  /** {@code name} says whose sweep it is, and at which stage. */
  SweepJob of(String name, int earlierSweeps, List<PatchSet> patchSets) {

    Object host = workspace.onCluster() ? "cluster" : environment.fingerprint().get("host");
    String identity =
        Hashes.brief(earlierSweeps + " " + patchSets + " " + recorder.plan().device() + " " + host);
    Path folder = workspace.scratch().resolve("jobs").resolve(name + "." + identity);
    return new SweepJob(
        new Batch(workspace, folder), copies.in(folder.resolve("copies")), patchSets);
  }

  /**
   * Runs the steps, and journals what {@code read} makes of them. If they are still with the
   * cluster, throws {@link SweepJob.Waiting}.
   */
  <T extends Event> T run(
      SweepJob job, Supplier<List<Batch.Step>> steps, Optional<Double> seconds, Supplier<T> read) {
    Scheduler scheduler = workspace.scheduler();
    boolean waiting = scheduler.waiting(job.folder()).isPresent();
    if (!waiting && !job.batch().done()) {
      submit(job, steps, seconds);
      waiting = scheduler.waiting(job.folder()).isPresent();
    }
    if (waiting) {
      throw new SweepJob.Waiting(job.folder());
    }
    targetWatch.requireUntouched();
    T result;
    try {
      result = read.get();
    } catch (MissingEvidence unusable) {
      job.batch().collected();
      throw unusable;
    }
    recorder.record(result);
    job.batch().collected();
    return result;
  }

  private void submit(SweepJob job, Supplier<List<Batch.Step>> steps, Optional<Double> seconds) {
    boolean onWarp = job.patchSets().stream().anyMatch(PatchSet::onWarp);
    if (onWarp) {
      environment.provideWarp();
    }
    boolean onGpu = onWarp || new GpuUse(workspace).isKnown();
    List<String> arguments = List.of("-m", "warp_eval.sweep.batch", job.folder().toString());
    job.batch()
        .submit(
            environment.interpreter().ownJob(job.folder(), arguments, job.folder(), Map.of()),
            steps.get(),
            onGpu ? recorder.plan().device() : null,
            seconds.orElse(null));
  }
}
