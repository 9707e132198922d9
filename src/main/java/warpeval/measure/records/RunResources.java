package warpeval.measure.records;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Json;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.OnDevice;

/** Adds to a record what whole runs showed of their GPU and their cores, as a driver would. */
public final class RunResources {
  private static final double MB = 1e6;

  private RunResources() {}

  public static ObjectNode addTo(ObjectNode record, List<WorkloadRun> runs) {
    runs.stream()
        .flatMap(run -> run.processes().stream())
        .map(WorkloadRun.Observation::cores)
        .filter(cores -> cores > 0)
        .max(Integer::compare)
        .ifPresent(cores -> record.withObjectProperty("env").put("cores", cores));
    List<OnDevice> seen = runs.stream().flatMap(run -> Stream.ofNullable(run.device())).toList();
    if (seen.isEmpty()) {
      return record;
    }
    record.withObjectProperty("timing").put("device", seen.get(0).alias());
    Long process = most(seen, OnDevice::processBytes);
    record
        .putObject("device")
        .put("process_mb", process == null ? null : process / MB)
        .put("process_bytes", process)
        .put("allocator_bytes", most(seen, OnDevice::allocatorBytes))
        .put("allocator", seen.get(0).allocator())
        .put("unavailable", process == null ? seen.get(0).unavailable() : null);
    List<JsonNode> readings =
        seen.stream()
            .flatMap(each -> Stream.ofNullable(each.contention()))
            .map(Json::tree)
            .toList();
    if (!readings.isEmpty()) {
      ObjectNode contention = record.putObject("contention");
      for (String moment : List.of("before", "during", "after")) {
        if (readings.stream().noneMatch(each -> each.has(moment))) {
          continue;
        }
        for (String figure : List.of(Records.TENANTS, Records.UTILIZATION)) {
          contention
              .withObjectProperty(moment)
              .put(figure, Records.most(readings.stream().map(each -> each.path(moment)), figure));
        }
      }
    }
    return record;
  }

  private static @Nullable Long most(List<OnDevice> seen, Function<OnDevice, @Nullable Long> peak) {
    return seen.stream().map(peak).filter(Objects::nonNull).max(Long::compare).orElse(null);
  }
}
