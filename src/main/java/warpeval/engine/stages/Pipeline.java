package warpeval.engine.stages;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import warpeval.engine.census.SecondCensus;
import warpeval.engine.session.Session;
import warpeval.engine.sweep.JointSweep;
import warpeval.engine.sweep.SweepJob;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.Paused;
import warpeval.engine.work.Recorder;
import warpeval.measure.process.HostProbes;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;

/** Stages 2 to 9, in the only order that they run in. Each skips what the journal already holds. */
public record Pipeline(Recorder recorder, Gaps gaps, Workspace workspace, Pipeline.Stages stages) {
  /** Stages 3 to 7 are made for one seam each. */
  record Stages(
      Stage2Profile profile,
      Function<Seam, Stage3Hypotheses> hypotheses,
      Function<Seam, Stage4Contract> contract,
      Function<Seam, Stage5Baselines> baselines,
      SecondCensus secondCensus,
      Function<Seam, Stage6Prototype> prototype,
      Function<Seam, Stage7Benchmark> benchmark,
      JointSweep together,
      Stage8Summarize summarize,
      Stage9Deliver deliver) {}

  public static void run(Session session) {
    HostProbes.requireShell();
    try (Snapshot snapshot = session.reopenTarget();
        var wiring = new Wiring(session, snapshot)) {
      Pipeline pipeline = wiring.pipeline();
      try {
        pipeline.runStages();
      } catch (Paused paused) {
        session.report().refresh();
      } catch (RuntimeException stopped) {
        try {
          pipeline.workspace.scheduler().cancel();
          session.report().refresh();
        } catch (RuntimeException also) {
          stopped.addSuppressed(also);
        }
        throw stopped;
      }
    }
  }

  private void runStages() {
    recorder.beginStage(2, "Profile");
    stages.profile().run();
    do {
      eachSeam(3, "Hypotheses", seam -> stages.hypotheses().apply(seam).run());
      eachSeam(4, "Contract", seam -> stages.contract().apply(seam).run());
      eachSeam(5, "Baselines", seam -> stages.baselines().apply(seam).run());
    } while (stages.secondCensus().reopensASeam());
    eachSeam(6, "Prototype", seam -> stages.prototype().apply(seam).run());
    measureAgainOnAFreeGpu();
    eachSeam(7, "Benchmark", seam -> stages.benchmark().apply(seam).run());
    untilDone(Map.of(Gaps.EVERY_SEAM, stages.together()::measure));
    recorder.beginStage(8, "Summarize, then deliver");
    stages.summarize().run();
    stages.deliver().run();
  }

  /** An earlier command left these undecided, for others were using the GPU. */
  private void measureAgainOnAFreeGpu() {
    List<Requirement> rules = recorder.evaluation().settings().requirements();
    onEach(
        recorder.evaluation().standing().stream()
            .filter(
                state -> state.measuredEndToEnd() && new Thresholds(state, rules).awaitAFreeGpu())
            .toList(),
        7,
        "Benchmark again",
        seam -> stages.benchmark().apply(seam).run());
  }

  /** Runs a stage on each selected seam that has been neither removed nor held up. */
  private void eachSeam(int number, String title, Consumer<Seam> stage) {
    onEach(recorder.evaluation().unfinished(), number, title, stage);
  }

  private void onEach(List<SeamState> seams, int number, String title, Consumer<Seam> stage) {
    Map<String, Runnable> steps = new LinkedHashMap<>();
    for (SeamState each : seams) {
      if (!gaps.holdUp(each.seam()) && !hasLaterSweepQueued(each, number)) {
        steps.put(each.seam().id(), () -> stage.accept(each.seam()));
      }
    }
    if (!steps.isEmpty()) {
      recorder.beginStage(number, title);
      untilDone(steps);
    }
  }

  private boolean hasLaterSweepQueued(SeamState seam, int stage) {
    return IntStream.rangeClosed(stage + 1, 7)
        .anyMatch(later -> workspace.hasSubmitted(SweepJob.name(seam, later)));
  }

  /** Attempts each seam's step, and again those whose jobs had to be waited for. */
  private void untilDone(Map<String, Runnable> steps) {
    Map<String, Runnable> again = new LinkedHashMap<>();
    List<Path> jobs = new ArrayList<>();
    steps.forEach(
        (seam, step) -> {
          try {
            gaps.attempt(seam, step);
          } catch (SweepJob.Waiting waiting) {
            again.put(seam, step);
            jobs.add(waiting.job());
          }
        });
    if (!jobs.isEmpty()) {
      int seconds = recorder.plan().number(Plan.Part.WAIT).orElse(Integer.MAX_VALUE);
      if (!workspace.scheduler().await(jobs, Duration.ofSeconds(seconds))) {
        throw new Paused();
      }
      untilDone(again);
    }
  }
}
