package warpeval.engine.census;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.RecordsRequest;
import warpeval.engine.messages.RecordsRequest.Role;
import warpeval.engine.messages.RecordsRequest.Subject;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Recorder;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.Doing;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Survey;
import warpeval.protocol.target.Seam;

/**
 * Turns the passes over a workload into a census, with a raw record for every row.
 *
 * @param captured the capture pass, or the timed one again where there was none
 * @param first the sampled run, if there was one
 */
record CensusSheet(
    Recorder recorder,
    Environment environment,
    WorkloadRun captured,
    WorkloadRun timed,
    @Nullable Samples first) {
  private static final int MANY_CALLS = 1000;
  private static final double TINY_SECONDS = 1e-3;

  /** What a whole run's record says beside its figures. */
  private record OfARun(boolean windowClosed, int pythonProcesses) {}

  private record OfATimedSeam(
      long calls,
      double inclusiveS,
      double busyS,
      double selfS,
      long overlaps,
      Map<String, Double> within,
      @Nullable String untimed,
      @Nullable String file,
      @Nullable String hostFallback,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long deviceRiseBytes) {}

  private record OfASampledStage(boolean sampled, double timeShare, @Nullable Double memoryShare) {}

  Census write(String stem, List<Seam> seams) {
    Map<String, String> unobserved = new TreeMap<>();
    for (Seam seam : seams) {
      WorkloadRun.Tally tally = timed.tally(seam.id());
      if (tally.inGraphs()) {
        unobserved.put(seam.id(), requireNonNull(tally.untimed()));
      } else if (tally.calls() == 0) {
        timed
            .blindSpot(seam.id())
            .or(() -> captured.blindSpot(seam.id()))
            .ifPresent(why -> unobserved.put(seam.id(), why));
      }
    }
    List<String> called =
        seams.stream()
            .map(Seam::id)
            .filter(id -> timed.tally(id).calls() > 0 && !unobserved.containsKey(id))
            .sorted(Comparator.comparingDouble(id -> -timed.tally(id).inclusiveS()))
            .toList();
    List<HotStages.Found> others =
        first == null
            ? List.of()
            : HotStages.in(first, hidingTheirCallees(called)).stream()
                .filter(found -> !called.contains(found.function().id()))
                .toList();
    List<Subject> subjects = new ArrayList<>();
    subjects.add(
        wholeRun(
            timed,
            higher(timed.peakBytes(), first == null ? null : first.peakBytes()),
            environment.fingerprint()));
    called.forEach(id -> subjects.add(timedSeam(id)));
    others.forEach(found -> subjects.add(sampledStage(found)));
    List<JsonNode> records = environment.python().askHere(new RecordsRequest(subjects)).records();
    String file = recorder.saveRecords(stem, records);
    Iterator<Measurement> inTurn =
        records.stream().map(each -> Records.measurement(file, each)).iterator();
    return new Census(
        inTurn.next(),
        called.stream().map(id -> stage(id, inTurn.next())).toList(),
        unobserved,
        others.stream().map(found -> other(found, inTurn.next())).toList(),
        timed.windowClosed(),
        first == null ? null : survey(first, called));
  }

  /** A caller that the profile brought in may hold the whole run, and all its other stages. */
  private Set<String> hidingTheirCallees(List<String> seams) {
    Set<String> hiding = new HashSet<>(seams);
    if (recorder.evaluation().scope().orElseThrow().ownCode()) {
      seams.forEach(inner -> hiding.removeAll(timed.tally(inner).within().keySet()));
    }
    return hiding;
  }

  private Survey survey(Samples samples, List<String> seams) {
    List<Survey.Call> calls = CallTree.of(samples);
    Map<String, Survey.Cost> costs = new TreeMap<>();
    seams.forEach(id -> costs.put(id, samples.cost(Samples.under(id))));
    var tree =
        Subject.of(
            Survey.CASE,
            samples.seconds(),
            samples.peakBytes(),
            environment.fingerprint(),
            List.of(),
            Role.WHOLE,
            Map.of("calls", calls));
    return new Survey(
        recorder.saveRecords(
            Survey.CASE, environment.python().askHere(new RecordsRequest(List.of(tree))).records()),
        calls,
        samples.share(Samples.doing(Doing.START_UP, Doing.COMPILING, Doing.PLOTTING)),
        samples.share(Samples.doing(Doing.WAITING)),
        costs);
  }

  static Subject wholeRun(WorkloadRun run, @Nullable Long peakBytes, Map<String, Object> env) {
    return Subject.of(
        "workload",
        run.finished().seconds(),
        peakBytes,
        env,
        List.of(run),
        Role.WHOLE,
        new OfARun(run.windowClosed(), run.processes().size()));
  }

  private Subject timedSeam(String id) {
    WorkloadRun.Tally tally = timed.tally(id);
    var census =
        new OfATimedSeam(
            tally.calls(),
            tally.inclusiveS(),
            tally.busyS(),
            tally.selfS(),
            tally.overlaps(),
            tally.within(),
            tally.untimed(),
            tally.file(),
            tally.hostFallback(),
            deviceRise(tally));
    return Subject.of(
        "stage:" + id,
        tally.inclusiveS() / (double) tally.calls(),
        first == null ? null : first.cost(Samples.under(id)).peakBytes(),
        environment.fingerprint(),
        timed.device() == null ? List.of() : List.of(timed),
        Role.PART,
        Map.of("census", census));
  }

  private Census.Stage stage(String id, Measurement measured) {
    WorkloadRun.Tally tally = timed.tally(id);
    boolean steady = captured.tally(id).calls() == tally.calls();
    String noFloor = captured.tally(id).standInProblem();
    return new Census.Stage(
        id,
        tally.calls(),
        steady,
        tally.inclusiveS(),
        tally.busyS(),
        tally.within(),
        measured,
        noFloor != null || steady
            ? orElse(noFloor, tally.untimed())
            : "the number of calls differs from run to run",
        tally.hostFallback(),
        tinyCalls(tally),
        tally.untimed(),
        deviceRise(tally));
  }

  private @Nullable Long deviceRise(WorkloadRun.Tally tally) {
    WorkloadRun.OnDevice device = timed.device();
    return device == null || device.allocatorBytes() == null
        ? null
        : Math.min(tally.deviceRiseBytes(), device.allocatorBytes());
  }

  private static @Nullable String tinyCalls(WorkloadRun.Tally tally) {
    double each = tally.inclusiveS() / (double) tally.calls();
    boolean tiny = tally.calls() >= MANY_CALLS && each < TINY_SECONDS;
    return tiny && tally.overlaps() == 0 && tally.untimed() == null
        ? "%s of %s each, every one made only after the last had returned"
            .formatted(Figures.count(tally.calls(), "call"), Figures.time(each))
        : null;
  }

  /** The time is the sampled share of the timed run. */
  private Subject sampledStage(HotStages.Found found) {
    Survey.Cost cost = found.cost();
    return Subject.of(
        "stage:" + found.function().id(),
        cost.timeShare() * timed.finished().seconds(),
        cost.peakBytes(),
        environment.fingerprint(),
        List.of(),
        Role.PART,
        Map.of("census", new OfASampledStage(true, cost.timeShare(), cost.memoryShare())));
  }

  private static Census.HotSpot other(HotStages.Found found, Measurement measured) {
    WorkloadRun.Frame function = found.function();
    return new Census.HotSpot(
        function.path(),
        function.symbol(),
        function.line(),
        function.inTarget(),
        measured,
        found.cost().timeShare(),
        found.cost().memoryShare());
  }

  private static @Nullable Long higher(@Nullable Long one, @Nullable Long other) {
    return one == null || (other != null && other > one) ? other : one;
  }

  private static @Nullable String orElse(@Nullable String first, @Nullable String second) {
    return first == null ? second : first;
  }
}
