package warpeval.engine.stages;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import warpeval.engine.census.SecondCensus;
import warpeval.engine.session.Session;
import warpeval.engine.sweep.JointSweep;
import warpeval.engine.sweep.SweepJob;
import warpeval.engine.work.Paused;
import warpeval.engine.work.Work;
import warpeval.measure.process.HostProbes;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.state.SeamWork;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;

/** Stages 2 to 9, in the only order that they run in. Each skips what the journal already holds. */
public record Pipeline(Work work) {
  public static void run(Session session) {
    HostProbes.requireShell();
    try (Snapshot snapshot = session.reopenTarget();
        var work = new Work(session, snapshot)) {
      try {
        new Pipeline(work).stages();
      } catch (Paused paused) {
        session.report().refresh();
      } catch (RuntimeException stopped) {
        try {
          work.lab().scheduler().cancel();
          session.report().refresh();
        } catch (RuntimeException also) {
          stopped.addSuppressed(also);
        }
        throw stopped;
      }
    }
  }

  private void stages() {
    work.begin(2, "Profile");
    new Stage2Profile(work).run();
    do {
      eachSeam(3, "Hypotheses", new Stage3Hypotheses(work)::run);
      eachSeam(4, "Contract", new Stage4Contract(work)::run);
      eachSeam(5, "Baselines", new Stage5Baselines(work)::run);
    } while (new SecondCensus(work).reopensASeam());
    eachSeam(6, "Prototype", new Stage6Prototype(work)::run);
    measureAgainOnAFreeGpu();
    eachSeam(7, "Benchmark", new Stage7Benchmark(work)::run);
    untilDone(Map.of(Work.EVERY_SEAM, new JointSweep(work)::measure));
    work.begin(8, "Summarize, then deliver");
    new Stage8Summarize(work).run();
    new Stage9Deliver(work).run();
  }

  /** An earlier command left these undecided, for others were using the GPU. */
  private void measureAgainOnAFreeGpu() {
    List<Requirement> rules = work.evaluation().settings().requirements();
    onEach(
        work.evaluation().standing().stream()
            .filter(seam -> seam.measuredEndToEnd() && new Thresholds(seam, rules).awaitAFreeGpu())
            .toList(),
        7,
        "Benchmark again",
        new Stage7Benchmark(work)::run);
  }

  /** Runs a stage on each selected seam that has been neither removed nor held up. */
  private void eachSeam(int number, String title, Consumer<Seam> stage) {
    onEach(work.evaluation().unfinished(), number, title, stage);
  }

  private void onEach(List<SeamWork> seams, int number, String title, Consumer<Seam> stage) {
    Map<String, Runnable> steps = new LinkedHashMap<>();
    for (SeamWork each : seams) {
      if (!work.isHeldUp(each.seam()) && !hasLaterSweepQueued(each, number)) {
        steps.put(each.seam().id(), () -> stage.accept(each.seam()));
      }
    }
    if (!steps.isEmpty()) {
      work.begin(number, title);
      untilDone(steps);
    }
  }

  private boolean hasLaterSweepQueued(SeamWork seam, int stage) {
    return IntStream.rangeClosed(stage + 1, 7)
        .anyMatch(later -> work.lab().hasSubmitted(SweepJob.name(seam, later)));
  }

  /** Attempts each seam's step, and again those whose jobs had to be waited for. */
  private void untilDone(Map<String, Runnable> steps) {
    Map<String, Runnable> again = new LinkedHashMap<>();
    List<Path> jobs = new ArrayList<>();
    steps.forEach(
        (seam, step) -> {
          try {
            work.attempt(seam, step);
          } catch (SweepJob.Waiting waiting) {
            again.put(seam, step);
            jobs.add(waiting.job());
          }
        });
    if (!jobs.isEmpty()) {
      int seconds = work.plan().number(Plan.Part.WAIT).orElse(Integer.MAX_VALUE);
      if (!work.lab().scheduler().await(jobs, Duration.ofSeconds(seconds))) {
        throw new Paused();
      }
      untilDone(again);
    }
  }
}
