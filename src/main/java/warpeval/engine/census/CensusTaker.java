package warpeval.engine.census;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Variant;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.Fillable;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** The runs of a workload: to capture, to time, to weigh, and with a seam stubbed. */
public record CensusTaker(Work work, Variant code) {
  /** Captures are pickles of the Python side's own classes, so another version's do not load. */
  private static final String FORMAT = "format-3";

  public CensusTaker(Work work) {
    this(work, Variant.TODAY);
  }

  public Census take() {
    List<Seam> seams = work.evaluation().candidates();
    // Capturing comes first because its time does not matter, and it warms Python's own caches.
    WorkloadRun captured = capture();
    List<Workload.Site> called =
        sites(seams).stream().filter(site -> captured.tally(site.id()).calls() > 0).toList();
    WorkloadRun timed = timed(called);
    if (!timed.windowClosed()) {
      work.copies()
          .checkFailure(work.copies().folder().resolve(Solution.BASELINE), Map.of())
          .ifPresent(
              failure -> {
                throw new Lacking(
                    Gap.Artifact.ENTRY_POINT, "--check fails on today's code with " + failure);
              });
    }
    WorkloadRun weighed = pass(Workload.Mode.MEMORY, called, "measuring its memory");
    return new CensusSheet(work, captured, timed, weighed).write("census", seams);
  }

  /** The timers of a seam with very many calls slow the rest, which is then timed without them. */
  private WorkloadRun timed(List<Workload.Site> sites) {
    WorkloadRun all = pass(Workload.Mode.TIME, sites, "timing the workload");
    Set<String> burdens = all.slowedByTimersOf(sites.stream().map(Workload.Site::id).toList());
    if (burdens.isEmpty()) {
      return all;
    }
    List<Workload.Site> others =
        sites.stream().filter(site -> !burdens.contains(site.id())).toList();
    return pass(Workload.Mode.TIME, others, "timing it without the timers of its tiny calls")
        .withTallies(burdens, all);
  }

  public boolean hasCaptures() {
    Path folder = work.copies().captures();
    return new Fillable(folder).keepIfWhole() && Files.exists(folder.resolve(FORMAT));
  }

  public WorkloadRun capture() {
    if (work.evaluation().settings().plan().get(Plan.Part.WORKLOAD).isEmpty()) {
      throw new Lacking(
          Gap.Artifact.WORKLOAD,
          "no command was given that runs the application as production does, and none is ever"
              + " invented");
    }
    List<Workload.Site> sites = sites(work.evaluation().candidates());
    WorkloadRun captured =
        new Fillable(work.copies().captures())
            .fill(() -> pass(Workload.Mode.CAPTURE, sites, "capturing real calls"));
    Disk.write(work.copies().captures().resolve(FORMAT), "");
    if (captured.processes().isEmpty()) {
      throw new Lacking(
          Gap.Artifact.ENTRY_POINT,
          "the workload ran, but no Python process in it could be observed. Start it with plain"
              + " `python`, without -I, -E or -S");
    }
    return captured;
  }

  /** The census of other code than today's, with no capture pass. */
  Census retake() {
    Census first = work.evaluation().census().orElseThrow();
    List<Seam> seams =
        work.evaluation().candidates().stream()
            .filter(seam -> first.stage(seam).isPresent())
            .toList();
    // This order lets the untimed pass warm the caches.
    WorkloadRun weighed = pass(Workload.Mode.MEMORY, sites(seams), "measuring its memory");
    WorkloadRun timed = timed(sites(seams));
    return new CensusSheet(work, timed, timed, weighed).write("census-retaken", seams);
  }

  public Event.FloorSettled floor(Seam seam, Census census, Census.Stage stage) {
    if (stage.noFloor() != null) {
      return new Event.FloorSettled(seam.id(), null, stage.noFloor());
    }
    return code.equals(Variant.TODAY)
        ? stubbed(work.copies().site(seam), census, stage)
        : recordedAndStubbed(seam, census, stage);
  }

  /** Other code passes the seam slightly other arguments, so its calls are recorded anew. */
  private Event.FloorSettled recordedAndStubbed(Seam seam, Census census, Census.Stage stage) {
    Path store = work.copies().captures().resolveSibling("captures-retaken").resolve("seam");
    var site =
        new Workload.Site(seam.id(), seam.path(), seam.symbol(), seam.line(), store.toString());
    try {
      String problem =
          pass(Workload.Mode.CAPTURE, List.of(site), "recording " + seam.symbol())
              .tally(seam.id())
              .standInProblem();
      return problem == null
          ? stubbed(site, census, stage)
          : new Event.FloorSettled(seam.id(), null, problem);
    } finally {
      Disk.delete(store.resolveSibling(""));
    }
  }

  /** A stub cannot slow the workload much, so such a run was disturbed and is made once more. */
  private Event.FloorSettled stubbed(Workload.Site site, Census census, Census.Stage stage) {
    Event.FloorSettled first = stubbedOnce(site, census, stage);
    Floor floor = first.floor();
    return floor != null
            && floor.stubbed().seconds() / floor.whole().seconds() >= Figures.DIFFERENCE
        ? stubbedOnce(site, census, stage)
        : first;
  }

  private Event.FloorSettled stubbedOnce(Workload.Site site, Census census, Census.Stage stage) {
    work.say("running it with " + site.symbol() + " stubbed");
    WorkloadRun run = run(Workload.Mode.FLOOR, List.of(site));
    WorkloadRun.Tally stub = run.tally(site.id());
    Optional<String> problem = whyNoFloor(run, stub, stage);
    if (problem.isPresent()) {
      return new Event.FloorSettled(site.id(), null, problem.get());
    }
    // Reading the spool is the stub's cost, not the application's, so the clock stops for it.
    double seconds = Math.max(run.finished().seconds() - stub.busyS(), 1e-6);
    ObjectNode record =
        Records.compose(
                "floor:" + site.id(), seconds, run.peakBytes(), work.environment().fingerprint())
            .put("stub_s", stub.busyS());
    Measurement stubbed = saved("floor", record);
    Measurement whole = census.whole();
    if (stage.minorIn(whole) && whole.seconds() / seconds >= Figures.DIFFERENCE) {
      // The two timers disagree, most often because something else slowed the first run.
      WorkloadRun again = pass(Workload.Mode.TIME, List.of(site), "timing the workload again");
      Measurement second =
          saved("workload", CensusSheet.wholeRecord(work, again, again.peakBytes()));
      whole = second.seconds() < whole.seconds() ? second : whole;
    }
    return new Event.FloorSettled(site.id(), new Floor(whole, stubbed), "");
  }

  private static Optional<String> whyNoFloor(
      WorkloadRun run, WorkloadRun.Tally stub, Census.Stage stage) {
    if (stub.standInProblem() != null) {
      return Optional.of(stub.standInProblem());
    }
    if (!run.finished().ok()) {
      return Optional.of("the stubbed workload failed");
    }
    return Optional.of(
            "the stubbed workload made " + stub.calls() + " of " + stage.calls() + " calls")
        .filter(why -> stub.calls() != stage.calls());
  }

  private WorkloadRun pass(Workload.Mode mode, List<Workload.Site> sites, String progress) {
    work.environment().provideCommand();
    work.say(progress);
    while (true) {
      if (mode == Workload.Mode.CAPTURE) {
        sites.forEach(site -> Disk.delete(Path.of(site.store()).resolveSibling("")));
        Disk.folder(work.copies().captures());
      }
      WorkloadRun run = run(mode, sites);
      if (run.finished().ok()) {
        return run;
      }
      if (!work.environment().provideExtraFor(run.finished())) {
        boolean lacksPackage = run.finished().tail().contains("No module named");
        throw new Lacking(
            Gap.Artifact.ENTRY_POINT,
            "the workload, run from the root of a copy of the target, ended with "
                + run.finished().failure()
                + (lacksPackage ? ". --python takes an interpreter that has the package" : ""));
      }
    }
  }

  private WorkloadRun run(Workload.Mode mode, List<Workload.Site> sites) {
    return work.copies()
        .runWorkload(work.copies().of(code), mode, sites, code.variables(work.plan().device()));
  }

  private List<Workload.Site> sites(List<Seam> seams) {
    return seams.stream().map(work.copies()::site).toList();
  }

  private Measurement saved(String stem, ObjectNode record) {
    return Records.measurement(work.saveRecords(stem, List.of(record)), record);
  }
}
