package warpeval.engine.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.TargetWatch;
import warpeval.engine.work.Variant;
import warpeval.io.Hashes;
import warpeval.measure.lab.Batch;
import warpeval.measure.lab.GpuUse;
import warpeval.measure.lab.Lab;
import warpeval.measure.process.Scheduler;
import warpeval.protocol.state.Event;

/** Finds, submits and collects the jobs of sweeps. */
public record SweepJobs(
    Recorder recorder, Environment environment, Lab lab, Copies copies, TargetWatch targetWatch) {
  /** {@code name} says whose sweep it is, and at which stage. */
  SweepJob of(String name, int earlierSweeps, List<Variant> variants) {

    Object host = lab.onCluster() ? "cluster" : environment.fingerprint().get("host");
    String identity =
        Hashes.brief(earlierSweeps + " " + variants + " " + recorder.plan().device() + " " + host);
    Path folder = lab.scratch().resolve("jobs").resolve(name + "." + identity);
    return new SweepJob(new Batch(lab, folder), copies.in(folder.resolve("copies")), variants);
  }

  /**
   * Runs the steps, and journals what {@code read} makes of them. If they are still with the
   * cluster, throws {@link SweepJob.Waiting}.
   */
  <T extends Event> T run(
      SweepJob job, Supplier<List<Batch.Step>> steps, Optional<Double> seconds, Supplier<T> read) {
    Scheduler scheduler = lab.scheduler();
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
    } catch (Lacking unusable) {
      job.batch().collected();
      throw unusable;
    }
    recorder.record(result);
    job.batch().collected();
    return result;
  }

  private void submit(SweepJob job, Supplier<List<Batch.Step>> steps, Optional<Double> seconds) {
    boolean onWarp = job.variants().stream().anyMatch(Variant::onWarp);
    if (onWarp) {
      environment.provideWarp();
    }
    boolean onGpu = onWarp || new GpuUse(lab).isKnown();
    job.batch()
        .submit(
            environment.interpreter(),
            steps.get(),
            onGpu ? recorder.plan().device() : null,
            seconds.orElse(null));
  }
}
