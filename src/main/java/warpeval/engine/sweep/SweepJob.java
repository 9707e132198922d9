package warpeval.engine.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Variant;
import warpeval.engine.work.Work;
import warpeval.io.Hashes;
import warpeval.measure.lab.Batch;
import warpeval.measure.lab.GpuUse;
import warpeval.measure.lab.Lab;
import warpeval.measure.process.Scheduler;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamWork;

/**
 * One sweep's job. Its folder follows from what is measured, so a later command finds it again:
 * queued, finished, or cut short with its finished cases in it.
 */
public record SweepJob(Work work, Batch batch, List<Variant> variants) {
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

  /** {@code name} says whose sweep it is, and at which stage. */
  static SweepJob of(Work work, String name, int earlierSweeps, List<Variant> variants) {
    Lab lab = work.lab();
    Object host = lab.onCluster() ? "cluster" : work.environment().fingerprint().get("host");
    String identity =
        Hashes.brief(earlierSweeps + " " + variants + " " + work.plan().device() + " " + host);
    return new SweepJob(
        work,
        new Batch(lab, lab.scratch().resolve("jobs").resolve(name + "." + identity)),
        variants);
  }

  public static String name(SeamWork seam, int stage) {
    return seam.fileStem() + "-stage" + stage;
  }

  Path folder() {
    return batch.folder();
  }

  Copies copies() {
    return work.copies().in(folder().resolve("copies"));
  }

  /**
   * Runs the steps, and journals what {@code read} makes of them. If they are still with the
   * cluster, throws {@link Waiting}.
   */
  <T extends Event> T run(
      Supplier<List<Batch.Step>> steps, Optional<Double> seconds, Supplier<T> read) {
    Scheduler scheduler = work.lab().scheduler();
    boolean waiting = scheduler.waiting(folder()).isPresent();
    if (!waiting && !batch.done()) {
      submit(steps, seconds);
      waiting = scheduler.waiting(folder()).isPresent();
    }
    if (waiting) {
      throw new Waiting(folder());
    }
    work.targetWatch().requireUntouched();
    T result;
    try {
      result = read.get();
    } catch (Lacking unusable) {
      batch.collected();
      throw unusable;
    }
    work.record(result);
    batch.collected();
    return result;
  }

  private void submit(Supplier<List<Batch.Step>> steps, Optional<Double> seconds) {
    boolean onWarp = variants.stream().anyMatch(Variant::onWarp);
    if (onWarp) {
      work.environment().provideWarp();
    }
    boolean onGpu = onWarp || new GpuUse(work.lab()).isKnown();
    batch.submit(
        work.environment().interpreter(),
        steps.get(),
        onGpu ? work.plan().device() : null,
        seconds.orElse(null));
  }
}
