package warpeval.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.Batch;
import warpeval.measure.Lab;
import warpeval.measure.Scheduler;
import warpeval.measure.SlurmQueue;
import warpeval.protocol.SeamWork;

/**
 * One sweep's job. Its folder follows from what is measured, so a later command finds it again:
 * queued, finished, or cut short with its finished cases in it.
 */
record SweepJob(Work work, Batch batch) {
  /** {@code name} says whose sweep it is, and at which stage. */
  static SweepJob of(Work work, String name, int earlierSweeps, List<Variant> variants) {
    Lab lab = work.lab();
    Object host = lab.onCluster() ? "cluster" : work.environment().fingerprint().get("host");
    String identity =
        Hashes.brief(earlierSweeps + " " + variants + " " + work.plan().device() + " " + host);
    return new SweepJob(
        work, new Batch(lab, lab.scratch().resolve("jobs").resolve(name + "." + identity)));
  }

  static String name(SeamWork seam, int stage) {
    return seam.label().toLowerCase(Locale.ROOT) + "-stage" + stage;
  }

  /** Whether a sweep of this name is with the cluster, so that the stages before it are behind. */
  static boolean isSubmitted(Work work, String name) {
    return work.lab().onCluster()
        && SlurmQueue.submitted(work.lab().scratch()).stream()
            .anyMatch(folder -> Disk.name(folder).startsWith(name + "."));
  }

  Path folder() {
    return batch.folder();
  }

  Copies copies() {
    return work.copies().in(folder().resolve("copies"));
  }

  /**
   * Returns once the job has finished. If it is still with the cluster, throws {@link
   * Work.Waiting}.
   */
  void run(Supplier<List<Batch.Step>> steps, boolean onGpu, Optional<Double> seconds) {
    Scheduler scheduler = work.lab().scheduler();
    if (scheduler.waiting(folder()).isEmpty() && !batch.done()) {
      if (onGpu) {
        work.environment().provideWarp();
      }
      batch.submit(
          work.environment().interpreter(),
          steps.get(),
          onGpu ? work.plan().device() : null,
          seconds.orElse(null));
    }
    if (scheduler.waiting(folder()).isPresent()) {
      throw new Work.Waiting(folder());
    }
    work.targetWatch().requireUntouched();
  }
}
