package warpeval.engine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.Event;
import warpeval.protocol.Measurement;
import warpeval.protocol.Seam;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Solution;
import warpeval.protocol.Sweep;

/** Stage 7: Warp and every baseline in one sweep, so that no ratio spans two runs or two hosts. */
record Stage7Benchmark(Work work) {
  void run(Seam seam) {
    new Sweeper(work, seam).measure(7, work.on(seam).variants());
  }

  /** Gains do not add up, so the application is timed with the patches of all seams at once. */
  void together() {
    List<SeamWork> seams = work.measured();
    List<Variant> variants =
        Stream.of(
                new Variant(Solution.BASELINE, List.of()),
                Variant.together("strongest", seams, Stage7Benchmark::strongest),
                Variant.together(
                    Solution.WARP,
                    seams.stream().allMatch(SeamWork::measuredEndToEnd) ? seams : List.of(),
                    Stage7Benchmark::prototype))
            .filter(
                variant -> variant.name().equals(Solution.BASELINE) || !variant.patches().isEmpty())
            .toList();
    if (seams.size() < 2 || variants.size() < 2 || work.evaluation().combinedIsCurrent()) {
      return;
    }
    var job =
        SweepJob.of(work, "together", work.evaluation().all(Event.Combined.class).size(), variants);
    var runs = new WholeRuns(job, variants, seams.stream().map(SeamWork::seam).toList());
    Optional<Double> seconds = work.allowance(0);
    job.run(
        () -> {
          work.say("timing the whole workload with the patches of all seams together");
          return runs.steps(seconds, false);
        },
        variants.stream().anyMatch(Variant::onWarp),
        seconds);
    Sweep sweep =
        new SweepReader(work, "together", runs.records(false))
            .sweep(7, List.of(), Map.of(), false, job.batch().lock());
    // Patches that pass alone may still not work together. That is a finding, and no gap.
    work.record(new Event.Combined(seams.stream().map(each -> each.seam().id()).toList(), sweep));
    job.batch().collected();
  }

  static String strongest(SeamWork seam) {
    return seam.sweep().flatMap(Sweep::strongest).map(Measurement::name).orElse(Solution.BASELINE);
  }

  private static String prototype(SeamWork seam) {
    return seam.prototypes().get(seam.prototypes().size() - 1);
  }
}
