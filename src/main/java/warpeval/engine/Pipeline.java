package warpeval.engine;

import java.util.List;
import warpeval.measure.HostProbes;
import warpeval.repo.Snapshot;

/** Stages 2 to 9, in the only order that they run in. Each skips what the journal already holds. */
final class Pipeline {
  private Pipeline() {}

  static void run(Session session) {
    HostProbes.requireShell();
    try (Snapshot snapshot = session.reopenTarget();
        var work = new Work(session, snapshot)) {
      try {
        measure(work);
        work.begin(8, "Summarize, then deliver");
        Stage8Summarize.run(work);
      } catch (Work.Paused paused) {
        Stage9Deliver.refresh(session);
        return;
      } catch (RuntimeException stopped) {
        try {
          work.lab().scheduler().cancel();
          Stage9Deliver.refresh(session);
        } catch (RuntimeException also) {
          stopped.addSuppressed(also);
        }
        throw stopped;
      }
      Stage9Deliver.run(session);
    }
  }

  private static void measure(Work work) {
    work.begin(2, "Profile");
    new Stage2Profile(work).run();
    Stage9Deliver.publish(work.session());
    do {
      work.eachSeam(3, "Hypotheses", new Stage3Hypotheses(work)::run);
      work.eachSeam(4, "Contract", new Stage4Contract(work)::run);
      work.eachSeam(5, "Baselines", new Stage5Baselines(work)::run);
    } while (new SecondCensus(work).reopensASeam());
    work.eachSeam(6, "Prototype", new Stage6Prototype(work)::run);
    var benchmark = new Stage7Benchmark(work);
    work.eachSeam(7, "Benchmark", benchmark::run);
    work.untilDone(List.of(""), all -> benchmark.together());
  }
}
