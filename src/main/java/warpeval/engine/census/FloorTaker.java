package warpeval.engine.census;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.RecordsRequest;
import warpeval.engine.messages.RecordsRequest.Role;
import warpeval.engine.messages.RecordsRequest.Subject;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Environment;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.io.Disk;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.shares.MeasuredShare;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;

/**
 * The workload with one seam stubbed, run again where that could change what is concluded.
 *
 * @param forTheGate false for a seam that goes on whatever its floor is
 */
public record FloorTaker(
    Recorder recorder,
    Environment environment,
    Passes passes,
    Captures captures,
    Census census,
    boolean forTheGate) {
  private static final int ROUNDS_NEAR_THE_GATE = 3;

  /** Gives the one for the code that a census was taken on. */
  public interface Factory {
    FloorTaker of(PatchSet code, Census census, boolean forTheGate);
  }

  public Event.FloorSettled floor(Seam seam, Census.Stage stage) {
    if (stage.noFloor() != null) {
      return new Event.FloorSettled(seam.id(), null, stage.noFloor());
    }
    return passes.code().equals(PatchSet.TODAY)
        ? stubbed(seam, captures.site(seam), stage)
        : recordedAndStubbed(seam, stage);
  }

  /** Other code passes the seam slightly other arguments, so its calls are recorded anew. */
  private Event.FloorSettled recordedAndStubbed(Seam seam, Census.Stage stage) {
    Path store = captures.folder().resolveSibling("captures-retaken").resolve("seam");
    var site =
        new Workload.Site(seam.id(), seam.path(), seam.symbol(), seam.line(), store.toString());
    try {
      String problem =
          passes
              .pass(Workload.Mode.CAPTURE, List.of(site), "recording " + seam.symbol())
              .tally(seam.id())
              .standInProblem();
      return problem == null
          ? stubbed(seam, site, stage)
          : new Event.FloorSettled(seam.id(), null, problem);
    } finally {
      Disk.delete(store.resolveSibling(""));
    }
  }

  /** A disturbance only ever adds time, so the fastest run of each kind counts. */
  private Event.FloorSettled stubbed(Seam seam, Workload.Site site, Census.Stage stage) {
    var share = new MeasuredShare(census, stage);
    Measurement whole = census.whole();
    Measurement fastest = null;
    for (int round = 1; ; round++) {
      recorder.say("running it with " + site.symbol() + " stubbed");
      WorkloadRun run = passes.run(Workload.Mode.FLOOR, List.of(site));
      WorkloadRun.Tally stub = run.tally(site.id());
      Optional<String> problem = whyNoFloor(run, stub, stage);
      if (problem.isPresent()) {
        return new Event.FloorSettled(site.id(), null, problem.get());
      }
      fastest = faster(fastest, saved("floor", floorRecord(site, run)));
      var floor = new Floor(whole, fastest);
      boolean contradicts = floor.contradicts(census.share(stage));
      boolean isCloseCall =
          forTheGate
              && share.isNearTheGate()
              && share.gateF(recorder.evaluation(), seam, floor.ceiling()).isPresent();
      if (round == (forTheGate ? ROUNDS_NEAR_THE_GATE : 2) || !(contradicts || isCloseCall)) {
        return contradicts
            ? new Event.FloorSettled(
                site.id(),
                null,
                "%d stubbed runs disagreed with the seam's own timer".formatted(round))
            : new Event.FloorSettled(site.id(), floor, "");
      }
      if (forTheGate) {
        WorkloadRun again =
            passes.pass(Workload.Mode.TIME, List.of(site), "timing the workload again");
        Measurement repeat =
            saved(
                "workload",
                CensusSheet.wholeRun(again, again.peakBytes(), environment.fingerprint()));
        double seen = again.tally(site.id()).busyS() / repeat.seconds();
        if (seen >= Census.MAJOR) {
          return new Event.FloorSettled(
              site.id(),
              null,
              "its share varies, and was %s in another run (%s)"
                  .formatted(Figures.percent(seen), repeat.file()));
        }
        whole = faster(whole, repeat);
      }
    }
  }

  /** Reading the spool is the stub's cost, not the application's, so the clock stops for it. */
  private Subject floorRecord(Workload.Site site, WorkloadRun run) {
    double stub = run.tally(site.id()).busyS();
    double seconds = Math.max(run.finished().seconds() - stub, 1e-6);
    return Subject.of(
        "floor:" + site.id(),
        seconds,
        run.peakBytes(),
        environment.fingerprint(),
        List.of(run),
        Role.WHOLE,
        Map.of("stub_s", stub));
  }

  private static Measurement faster(@Nullable Measurement earlier, Measurement later) {
    return earlier == null || later.seconds() < earlier.seconds() ? later : earlier;
  }

  private static Optional<String> whyNoFloor(
      WorkloadRun run, WorkloadRun.Tally stub, Census.Stage stage) {
    if (stub.standInProblem() != null) {
      return Optional.of(stub.standInProblem());
    }
    if (!run.finished().ok()) {
      return Optional.of("the stubbed workload failed");
    }
    if (stub.calls() != stage.calls()) {
      return Optional.of(
          "the stubbed workload made " + stub.calls() + " of " + stage.calls() + " calls");
    }
    return Optional.empty();
  }

  private Measurement saved(String stem, Subject subject) {
    List<JsonNode> records =
        environment.python().askHere(new RecordsRequest(List.of(subject))).records();
    return Records.measurement(recorder.saveRecords(stem, records), records.get(0));
  }
}
