package warpeval.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.Records;
import warpeval.measure.Workload;
import warpeval.measure.WorkloadRun;
import warpeval.protocol.Census;
import warpeval.protocol.Event;
import warpeval.protocol.Figures;
import warpeval.protocol.Floor;
import warpeval.protocol.Gap;
import warpeval.protocol.Measurement;
import warpeval.protocol.Plan;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;

/** The runs of the unchanged workload: to capture, to time, to weigh, and with a seam stubbed. */
record CensusTaker(Work work) {
  Census take() {
    if (work.evaluation().settings().plan().get(Plan.Part.WORKLOAD).isEmpty()) {
      throw new Work.Lacking(
          Gap.Artifact.WORKLOAD,
          "no command was given that runs the application as production does, and none is ever"
              + " invented");
    }
    List<Seam> seams = work.evaluation().candidates();
    // Capturing comes first because its time does not matter, and it warms Python's own caches.
    WorkloadRun captured = pass(Workload.Mode.CAPTURE, seams, "capturing real calls");
    if (captured.processes().isEmpty() && captured.callers().isEmpty()) {
      throw new Work.Lacking(
          Gap.Artifact.ENTRY_POINT,
          "the workload ran, but no Python process in it could be observed. Start it with plain"
              + " `python`, without -I, -E or -S");
    }
    List<Seam> watched =
        seams.stream().filter(seam -> captured.callers().containsKey(seam.id())).toList();
    WorkloadRun timed = pass(Workload.Mode.TIME, watched, "timing the workload");
    work.copies()
        .checkFailure(work.copies().folder().resolve(Solution.BASELINE), Map.of())
        .ifPresent(
            failure -> {
              throw new Work.Lacking(
                  Gap.Artifact.ENTRY_POINT, "--check fails on today's code with " + failure);
            });
    WorkloadRun weighed = pass(Workload.Mode.MEMORY, watched, "measuring its memory");

    Map<String, String> unobserved = new TreeMap<>();
    seams.forEach(
        seam ->
            timed
                .blindSpot(seam.id())
                .or(() -> captured.blindSpot(seam.id()))
                .ifPresent(why -> unobserved.put(seam.id(), why)));
    List<String> called =
        seams.stream()
            .map(Seam::id)
            .filter(id -> timed.tally(id).calls() > 0 && !unobserved.containsKey(id))
            .sorted(Comparator.comparingDouble(id -> -timed.tally(id).inclusiveS()))
            .toList();

    Map<String, Object> env = work.environment().fingerprint();
    ObjectNode whole = wholeRecord(timed);
    Map<String, ObjectNode> perCall = new LinkedHashMap<>();
    for (String id : called) {
      WorkloadRun.Tally tally = timed.tally(id);
      ObjectNode record =
          Records.compose(
              "stage:" + id,
              tally.inclusiveS() / (double) tally.calls(),
              weighed.tally(id).peakBytes(),
              env);
      perCall.put(id, record.set("census", Json.tree(tally)));
    }
    String file =
        work.saveRecords(
            "census", Stream.concat(Stream.of(whole), perCall.values().stream()).toList());

    List<Census.Stage> stages = new ArrayList<>();
    perCall.forEach(
        (id, record) -> {
          WorkloadRun.Tally tally = timed.tally(id);
          boolean steady =
              captured.tally(id).calls() == tally.calls()
                  && weighed.tally(id).calls() == tally.calls();
          String noFloor =
              steady
                  ? captured.tally(id).standInProblem()
                  : "the number of calls differs from run to run";
          stages.add(
              new Census.Stage(
                  id,
                  tally.calls(),
                  steady,
                  tally.inclusiveS(),
                  tally.busyS(),
                  tally.within(),
                  Records.measurement(file, record),
                  noFloor,
                  null,
                  null));
        });
    return new Census(Records.measurement(file, whole), stages, unobserved, List.of());
  }

  private WorkloadRun pass(Workload.Mode mode, List<Seam> seams, String progress) {
    Copies copies = work.copies();
    work.environment().provideCommand();
    work.say(progress);
    while (true) {
      if (mode == Workload.Mode.CAPTURE) {
        Disk.delete(copies.captures());
      }
      WorkloadRun run =
          copies.runWorkload(
              copies.baseline(), mode, seams.stream().map(copies::site).toList(), Map.of());
      if (run.finished().ok()) {
        return run;
      }
      if (!work.environment().provideExtraFor(run.finished())) {
        boolean lacksPackage = run.finished().tail().contains("No module named");
        throw new Work.Lacking(
            Gap.Artifact.ENTRY_POINT,
            "the workload, run from the root of a copy of the target, ended with "
                + run.finished().failure()
                + (lacksPackage ? ". --python takes an interpreter that has the package" : ""));
      }
    }
  }

  Event.FloorSettled floor(Seam seam, Census census, Census.Stage stage) {
    if (stage.noFloor() != null) {
      return new Event.FloorSettled(seam.id(), null, stage.noFloor());
    }
    work.say("running it with " + seam.symbol() + " stubbed");
    Copies copies = work.copies();
    WorkloadRun run =
        copies.runWorkload(
            copies.baseline(), Workload.Mode.FLOOR, List.of(copies.site(seam)), Map.of());
    WorkloadRun.Tally stub = run.tally(seam.id());
    Optional<String> problem =
        Optional.ofNullable(stub.standInProblem())
            .or(
                () ->
                    Optional.of("the stubbed workload failed").filter(why -> !run.finished().ok()))
            .or(
                () ->
                    Optional.of(
                            "the stubbed workload made "
                                + stub.calls()
                                + " of "
                                + stage.calls()
                                + " calls")
                        .filter(why -> stub.calls() != stage.calls()));
    if (problem.isPresent()) {
      return new Event.FloorSettled(seam.id(), null, problem.get());
    }
    // Reading the spool is the stub's cost, not the application's, so the clock stops for it.
    double seconds = Math.max(run.finished().seconds() - stub.busyS(), 1e-6);
    ObjectNode record =
        Records.compose(
                "floor:" + seam.id(), seconds, run.peakBytes(), work.environment().fingerprint())
            .put("stub_s", stub.busyS());
    Measurement stubbed = saved("floor", record);
    Measurement whole = census.whole();
    if (stage.minorIn(whole) && whole.seconds() / seconds >= Figures.DIFFERENCE) {
      // The two timers disagree, most often because something else slowed the first run.
      WorkloadRun again = pass(Workload.Mode.TIME, List.of(seam), "timing the workload again");
      Measurement second = saved("workload", wholeRecord(again));
      whole = second.seconds() < whole.seconds() ? second : whole;
    }
    return new Event.FloorSettled(seam.id(), new Floor(whole, stubbed), "");
  }

  private ObjectNode wholeRecord(WorkloadRun run) {
    return Records.compose(
        "workload", run.finished().seconds(), run.peakBytes(), work.environment().fingerprint());
  }

  private Measurement saved(String stem, ObjectNode record) {
    return Records.measurement(work.saveRecords(stem, List.of(record)), record);
  }
}
