package warpeval.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import warpeval.io.Json;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.measured.Figures;

/** Raw records with chosen figures, for tests that read them. */
public final class RawRecords {
  private RawRecords() {}

  public static ObjectNode of(
      String name, double seconds, Long peakBytes, Map<String, Object> env) {
    return of(name, List.of(seconds), peakBytes, env);
  }

  public static ObjectNode of(
      String name, List<Double> samples, Long peakBytes, Map<String, Object> env) {
    ObjectNode record = Json.MAPPER.createObjectNode().put("case", name);
    record
        .putObject("timing")
        .put("seconds", median(samples))
        .put("min_s", Collections.min(samples))
        .put("max_s", Collections.max(samples))
        .put("samples", samples.size())
        .put("warmup_discarded", 0)
        .put("statistic", "wall_clock")
        .put("device", "cpu")
        .put("warp_candidate", false)
        .set("samples_s", Json.tree(samples));
    record
        .putObject("host")
        .put("peak_mb", peakBytes == null ? null : peakBytes / Figures.MIB)
        .put("peak_bytes", peakBytes);
    return record.set("env", Json.tree(env));
  }

  public static void onWarp(ObjectNode record, CudaDevice gpu) {
    record
        .withObjectProperty("timing")
        .put("warp_candidate", true)
        .put("launches", 1)
        .put("statistic", Records.SYNCHRONIZED)
        .put("device", gpu.alias())
        .set("warp_device", Json.tree(gpu));
  }

  public static double median(List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }
}
