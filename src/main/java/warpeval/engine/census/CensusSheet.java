package warpeval.engine.census;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.Work;
import warpeval.io.Json;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.Doing;
import warpeval.measure.records.Records;
import warpeval.measure.records.RunResources;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Survey;
import warpeval.protocol.target.Seam;

/**
 * Turns the passes over a workload into a census, with a raw record for every row.
 *
 * @param captured the capture pass, or the timed one again where there was none
 * @param first the sampled run, if there was one
 */
record CensusSheet(Work work, WorkloadRun captured, WorkloadRun timed, @Nullable Samples first) {
  private static final int MANY_CALLS = 1000;
  private static final double TINY_SECONDS = 1e-3;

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
    Map<String, ObjectNode> stages = new LinkedHashMap<>();
    seams.stream()
        .map(Seam::id)
        .filter(id -> timed.tally(id).calls() > 0 && !unobserved.containsKey(id))
        .sorted(Comparator.comparingDouble(id -> -timed.tally(id).inclusiveS()))
        .forEach(id -> stages.put(id, stageRecord(id)));
    Map<HotStages.Found, ObjectNode> others = new LinkedHashMap<>();
    if (first != null) {
      HotStages.in(first, hidingTheirCallees(stages.keySet())).stream()
          .filter(found -> !stages.containsKey(found.function().id()))
          .forEach(found -> others.put(found, otherRecord(found)));
    }

    ObjectNode whole =
        wholeRecord(
            work, timed, higher(timed.peakBytes(), first == null ? null : first.peakBytes()));
    List<ObjectNode> records = new ArrayList<>(List.of(whole));
    records.addAll(stages.values());
    records.addAll(others.values());
    String file = work.saveRecords(stem, records);
    return new Census(
        Records.measurement(file, whole),
        stages.entrySet().stream()
            .map(each -> stage(each.getKey(), file, each.getValue()))
            .toList(),
        unobserved,
        others.entrySet().stream()
            .map(each -> other(each.getKey(), file, each.getValue()))
            .toList(),
        timed.windowClosed(),
        first == null ? null : survey(first, stages.keySet()));
  }

  /** A caller that the profile brought in may hold the whole run, and all its other stages. */
  private Set<String> hidingTheirCallees(Set<String> seams) {
    Set<String> hiding = new HashSet<>(seams);
    if (work.evaluation().scope().orElseThrow().ownCode()) {
      seams.forEach(inner -> hiding.removeAll(timed.tally(inner).within().keySet()));
    }
    return hiding;
  }

  private Survey survey(Samples samples, Set<String> seams) {
    List<Survey.Call> calls = CallTree.of(samples);
    Map<String, Survey.Cost> costs = new TreeMap<>();
    seams.forEach(id -> costs.put(id, samples.cost(Samples.under(id))));
    ObjectNode record =
        Records.compose(
            Survey.CASE, samples.seconds(), samples.peakBytes(), work.environment().fingerprint());
    record.set("calls", Json.tree(calls));
    return new Survey(
        work.saveRecords(Survey.CASE, List.of(record)),
        calls,
        samples.share(Samples.doing(Doing.START_UP, Doing.COMPILING, Doing.PLOTTING)),
        samples.share(Samples.doing(Doing.WAITING)),
        costs);
  }

  static ObjectNode wholeRecord(Work work, WorkloadRun run, @Nullable Long peakBytes) {
    return RunResources.addTo(
            Records.compose(
                "workload", run.finished().seconds(), peakBytes, work.environment().fingerprint()),
            List.of(run))
        .put("window_closed", run.windowClosed())
        .put("python_processes", run.processes().size());
  }

  private ObjectNode stageRecord(String id) {
    WorkloadRun.Tally tally = timed.tally(id);
    ObjectNode record =
        Records.compose(
            "stage:" + id,
            tally.inclusiveS() / (double) tally.calls(),
            first == null ? null : first.cost(Samples.under(id)).peakBytes(),
            work.environment().fingerprint());
    ObjectNode census = (ObjectNode) Json.tree(tally);
    census.retain(
        "calls",
        "inclusive_s",
        "busy_s",
        "self_s",
        "overlaps",
        "within",
        "untimed",
        "file",
        "host_fallback");
    if (timed.device() != null) {
      // Its time was taken on the same GPU, among the same tenants.
      RunResources.addTo(record, List.of(timed)).remove("device");
      census.put("device_rise_bytes", deviceRise(tally));
    }
    return record.set("census", census);
  }

  private Census.Stage stage(String id, String file, ObjectNode record) {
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
        Records.measurement(file, record),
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
  private ObjectNode otherRecord(HotStages.Found found) {
    ObjectNode record =
        Records.compose(
            "stage:" + found.function().id(),
            found.cost().timeShare() * timed.finished().seconds(),
            found.cost().peakBytes(),
            work.environment().fingerprint());
    record
        .putObject("census")
        .put("sampled", true)
        .put("time_share", found.cost().timeShare())
        .put("memory_share", found.cost().memoryShare());
    return record;
  }

  private static Census.HotSpot other(HotStages.Found found, String file, ObjectNode record) {
    WorkloadRun.Frame function = found.function();
    return new Census.HotSpot(
        function.path(),
        function.symbol(),
        function.line(),
        function.inTarget(),
        Records.measurement(file, record),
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
