package warpeval.engine.sweep;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.Gap;

/** Saves a sweep's records, and sorts them into the measured, the discarded and the left out. */
final class SweepReader {
  private final Records judge;
  private final List<JsonNode> records;
  private final String file;

  private final String lock;

  SweepReader(Recorder recorder, Records judge, SweepJob job, String stem, List<JsonNode> records) {
    lock = job.batch().lock();
    this.judge = judge;
    this.records = records;
    List<JsonNode> ran = records.stream().filter(record -> !isLeftOut(record)).toList();
    file = ran.isEmpty() ? "" : recorder.saveRecords(stem, ran);
  }

  Sweep sweep(int stage, List<SizeSeries> sizes, Map<String, String> omitted, boolean live) {
    List<Measurement> kept = new ArrayList<>();
    Map<String, String> discarded = new TreeMap<>();
    Map<String, String> unmeasured = new TreeMap<>(omitted);
    for (JsonNode record : records.stream().filter(each -> !each.has("axis")).toList()) {
      String name = record.path("case").asText();
      if (isLeftOut(record)) {
        unmeasured.put(name, record.path("error").asText());
      } else {
        judge
            .objection(record)
            .ifPresentOrElse(
                why -> discarded.put(name, why), () -> kept.add(Records.measurement(file, record)));
      }
    }
    if (kept.stream()
        .anyMatch(each -> !each.totals().isEmpty() && !each.totals().containsKey(100))) {
      unmeasured.put("totals", "more calls would have taken too long");
    }
    return new Sweep(stage, kept, sizes, discarded, unmeasured, live, lock);
  }

  /** In the order in which they were run. */
  List<SizeSeries> sizes(long memoryCap) {
    return records.stream()
        .filter(record -> record.has("axis"))
        .collect(groupingBy(record -> record.path("axis").asText(), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(along -> series(along, memoryCap))
        .toList();
  }

  private SizeSeries series(List<JsonNode> along, long memoryCap) {
    JsonNode last = along.get(along.size() - 1);
    return new SizeSeries(
        last.path("axis").asText(),
        last.path("captured_size").asLong(),
        memoryCap,
        along.stream()
            .map(this::point)
            .sorted(Comparator.comparingLong(SizeSeries.Point::size))
            .toList(),
        last.path("follows").valueStream().map(JsonNode::asText).toList());
  }

  private SizeSeries.Point point(JsonNode record) {
    if (isLeftOut(record)) {
      return point(record, SizeSeries.Result.NOT_MEASURED, record.path("error").asText());
    }
    if (record.path("out_of_memory").asBoolean()) {
      return point(record, SizeSeries.Result.OUT_OF_MEMORY, record.path("error").asText());
    }
    if (record.path("timed_out").asBoolean()) {
      return point(
          record, SizeSeries.Result.NOT_MEASURED, "it did not finish in the time that it had");
    }
    Optional<String> objection = judge.objection(record);
    if (objection.isPresent()) {
      return point(record, SizeSeries.Result.NOT_MEASURED, objection.get());
    }
    JsonNode check = record.path("check");
    if (!check.has("wrong")) {
      return point(
          record, SizeSeries.Result.MEASURED, check.path("unchecked").asText("no check was made"));
    }
    return check.path("wrong").asLong() == 0
        ? point(record, SizeSeries.Result.MEASURED, "")
        : point(record, SizeSeries.Result.WRONG, "");
  }

  private SizeSeries.Point point(JsonNode record, SizeSeries.Result result, String note) {
    return new SizeSeries.Point(
        Regime.routeOf(record.path("case").asText()),
        record.path("size").asLong(),
        result,
        result == SizeSeries.Result.MEASURED ? Records.measurement(file, record) : null,
        isLeftOut(record) ? "" : file,
        note);
  }

  private static boolean isLeftOut(JsonNode record) {
    return record.path("left_out").asBoolean();
  }

  static void requireNoneDiscarded(Sweep sweep) {
    sweep
        .discarded()
        .forEach(
            (name, why) -> {
              throw new MissingEvidence(
                  Gap.Artifact.MEASUREMENT, "the case " + name + " was discarded, since " + why);
            });
  }
}
