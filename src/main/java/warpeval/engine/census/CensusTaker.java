package warpeval.engine.census;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.io.AllOrNothingFolder;
import warpeval.io.Disk;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.measured.Census;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.protocol.target.Seam;

/** The runs that wrap the chosen seams: one to capture their calls, and one to time them. */
public record CensusTaker(
    Recorder recorder, Environment environment, Passes passes, Captures captures) {
  /** Captures are pickles of the Python side's own classes, so another version's do not load. */
  private static final String FORMAT = "format-4";

  /** What the samples may have missed. */
  private static final double LEAST_ROOM = 0.01;

  public Census take(Samples first) {

    List<Seam> seams = recorder.evaluation().watched();
    WorkloadRun captured = capture();
    List<Workload.Site> called =
        passes.sites(seams).stream().filter(site -> captured.tally(site.id()).calls() > 0).toList();
    WorkloadRun timed = timed(passes, called, first);
    if (!timed.windowClosed()) {
      passes
          .checkFailure()
          .ifPresent(
              failure -> {
                throw new MissingEvidence(
                    Gap.Artifact.ENTRY_POINT,
                    "--check fails on today's code with " + failure,
                    Remedy.Option.CHECK.remedy());
              });
    }
    return new CensusSheet(recorder, environment, captured, timed, first).write("census", seams);
  }

  /** The timers of a seam with very many calls slow the rest, which is then timed without them. */
  private static WorkloadRun timed(
      Passes passes, List<Workload.Site> sites, @Nullable Samples first) {
    WorkloadRun all = passes.pass(Workload.Mode.CENSUS, sites, "timing the workload");
    Set<String> burdens = all.slowedByTimersOf(sites.stream().map(Workload.Site::id).toList());
    if (burdens.isEmpty()) {
      return all;
    }
    List<Workload.Site> others =
        sites.stream().filter(site -> !burdens.contains(site.id())).toList();
    WorkloadRun clean =
        passes.pass(Workload.Mode.CENSUS, others, "timing it without the timers of its tiny calls");
    Map<String, Double> most = new HashMap<>();
    for (String seam : burdens) {
      double room = first == null ? 1 : roomFor(seam, others, all, first);
      most.put(seam, room * clean.finished().seconds());
    }
    return clean.withTallies(most, all);
  }

  /**
   * A tiny call's timer reads mostly itself. The call cannot take more than its neighbours leave.
   */
  private static double roomFor(
      String seam, List<Workload.Site> others, WorkloadRun all, Samples first) {
    Predicate<WorkloadRun.Stack> elsewhere =
        others.stream()
            .map(Workload.Site::id)
            .filter(other -> !all.tally(seam).within().containsKey(other))
            .map(Samples::under)
            .reduce(Samples.doing(WorkloadRun.Doing.START_UP), Predicate::or);
    return Math.max(first.share(elsewhere.negate().or(Samples.under(seam))), LEAST_ROOM);
  }

  /** Captures again if {@code clean}, a crash or another release has left none that load. */
  public void restoreCaptures() {
    Path folder = captures.folder();
    if (!new AllOrNothingFolder(folder).keepIfWhole() || !Files.exists(folder.resolve(FORMAT))) {
      capture();
    }
  }

  private WorkloadRun capture() {

    List<Workload.Site> sites = passes.sites(recorder.evaluation().watched());
    WorkloadRun captured =
        new AllOrNothingFolder(captures.folder())
            .fill(() -> passes.pass(Workload.Mode.CAPTURE, sites, "capturing real calls"));
    Disk.write(captures.folder().resolve(FORMAT), "");
    return captured;
  }

  /** The seams' times in other code than today's. */
  Census retake(PatchSet code) {
    Census first = recorder.census();
    List<Seam> seams =
        recorder.evaluation().watched().stream()
            .filter(seam -> first.stage(seam).isPresent())
            .toList();
    WorkloadRun timed = timed(passes.on(code), passes.sites(seams), null);
    return new CensusSheet(recorder, environment, timed, timed, null)
        .write("census-retaken", seams);
  }
}
