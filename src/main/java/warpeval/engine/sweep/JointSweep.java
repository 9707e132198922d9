package warpeval.engine.sweep;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.engine.work.Budget;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;

/** Gains do not add up, so the application is timed with the patches of all seams at once. */
public record JointSweep(
    Recorder recorder, Budget budget, SweepJobs jobs, WholeRuns.Factory wholeRuns, Records judge) {
  private static final String NAME = "together";

  public void measure() {
    List<SeamState> seams = recorder.evaluation().withBaselines();
    List<PatchSet> patchSets = patchSets(seams);
    if (seams.size() < 2 || patchSets.size() < 2 || recorder.evaluation().combined().isPresent()) {
      return;
    }
    var job = jobs.of(NAME, recorder.evaluation().all(Event.Combined.class).size(), patchSets);
    var runs = wholeRuns.of(job, seams.stream().map(SeamState::seam).toList());
    Optional<Double> seconds = budget.stated(0);
    // Patches that pass alone may still not work together. That is a finding, and no gap.
    jobs.run(
        job,
        () -> {
          recorder.say("timing the whole workload with the patches of all seams together");
          return runs.steps(seconds);
        },
        seconds,
        () ->
            new Event.Combined(
                seams.stream().map(each -> each.seam().id()).toList(),
                new SweepReader(recorder, judge, job, NAME, runs.records(false))
                    .sweep(7, List.of(), Map.of(), false)));
  }

  private static String fastestPrototype(SeamState seam) {
    Sweep sweep = seam.sweep().orElseThrow();
    return Collections.min(
        seam.prototypes(),
        Comparator.comparingDouble(name -> sweep.of(name, Regime.WARM).orElseThrow().seconds()));
  }

  private static List<PatchSet> patchSets(List<SeamState> seams) {
    Stream<PatchSet> patched =
        Stream.of(
            PatchSet.strongest(seams),
            PatchSet.together(
                Route.WARP,
                seams.stream().allMatch(SeamState::measuredEndToEnd) ? seams : List.of(),
                JointSweep::fastestPrototype));
    return Stream.concat(
            Stream.of(PatchSet.TODAY), patched.filter(patchSet -> !patchSet.patches().isEmpty()))
        .toList();
  }
}
