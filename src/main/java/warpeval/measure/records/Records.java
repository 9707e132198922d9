package warpeval.measure.records;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.process.Finished;
import warpeval.protocol.measured.Cores;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.measured.DeviceUse;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Route;

/** Turns raw records into measurements, and says why when one may not be used. */
public record Records(boolean admitsTestDouble) {
  /** Only a process that has seen its device idle may give a record this statistic. */
  public static final String SYNCHRONIZED = "synchronized_wall_clock";

  private static final String TENANTS = "other_tenants";
  private static final String UTILIZATION = "utilization_percent";

  /** A line that a driver wrote. Of a failed case's output, only the last line is kept. */
  public static JsonNode parse(String line) {
    var record = (ObjectNode) Disk.unchecked(() -> Json.MAPPER.readTree(line));
    return record.has("stderr_tail")
        ? record.put(
            "stderr_tail", Finished.lastLine(record.path("stderr_tail").asText()).orElse(""))
        : record;
  }

  public Optional<String> objection(JsonNode record) {
    JsonNode timing = record.path("timing");
    JsonNode route = record.path("route");
    if (record.hasNonNull("error")) {
      String last = record.path("stderr_tail").asText();
      return Optional.of(
          "it failed ("
              + record.path("error").asText()
              + (last.isEmpty() ? "" : ": " + last)
              + ")");
    }
    if (route.path("served").isNumber()
        && route.path("served").asLong() < route.path("calls").asLong()) {
      return Optional.of("the patch handed calls to the present code");
    }
    JsonNode nullTest = record.path("null_test");
    if (!nullTest.path("pass").asBoolean(true)) {
      return Optional.of(
          nullTest.path("synchronized").asBoolean(true)
              ? "its time did not respond to four times the work"
              : "its work went on after the timer had stopped");
    }
    boolean onWarp = Route.isWarp(Regime.routeOf(record.path("case").asText()));
    return onWarp ? warpObjection(timing) : Optional.empty();
  }

  private Optional<String> warpObjection(JsonNode timing) {
    if (!timing.path("warp_device").path("alias").asText().matches("cuda:\\d+")) {
      return Optional.of("Warp did not resolve to a CUDA device");
    }
    if (!timing.path("statistic").asText().equals(SYNCHRONIZED)) {
      return Optional.of("its timer was not synchronized");
    }
    if (timing.path("launches").asLong() == 0) {
      return Optional.of("it launched no kernel");
    }
    boolean pretend = Json.as(timing.path("warp_device"), CudaDevice.class).testDouble();
    return pretend && !admitsTestDouble
        ? Optional.of("its device is a test double")
        : Optional.empty();
  }

  public static Measurement measurement(String file, JsonNode record) {
    JsonNode timing = record.path("timing");
    JsonNode nullRatio = record.path("null_test").path("observed_ratio");
    return new Measurement(
        file,
        record.path("case").asText(),
        timing.path("seconds").asDouble(),
        timing.path("samples_s").valueStream().map(JsonNode::asDouble).toList(),
        timing
            .path("phases_s")
            .propertyStream()
            .collect(Collectors.toMap(Map.Entry::getKey, phase -> phase.getValue().asDouble())),
        timing
            .path("totals_s")
            .propertyStream()
            .collect(
                Collectors.toMap(
                    total -> Integer.valueOf(total.getKey()),
                    total -> total.getValue().asDouble())),
        nullRatio.isNumber() ? nullRatio.asDouble() : null,
        bytes(record.path("host").path("peak_bytes")),
        bytes(record.path("host").path("retained_bytes")),
        timing.path("warp_candidate").asBoolean()
            ? Json.as(timing.path("warp_device"), CudaDevice.class)
            : null,
        bytes(record.path("device").path("process_bytes")),
        record.at("/null_test/pass").isNull() ? true : null,
        deviceUse(record),
        cores(record.path("env")));
  }

  private static @Nullable DeviceUse deviceUse(JsonNode record) {
    String device = record.at("/timing/device").asText();
    JsonNode readings = record.path("contention");
    return device.startsWith("cuda")
        ? new DeviceUse(
            device,
            bytes(record.at(Gauge.ALLOCATORS.field())),
            most(readings.valueStream(), TENANTS),
            most(readings.valueStream(), UTILIZATION))
        : null;
  }

  private static @Nullable Integer most(Stream<JsonNode> readings, String figure) {
    return readings
        .map(reading -> reading.path(figure))
        .filter(JsonNode::isNumber)
        .map(JsonNode::asInt)
        .max(Integer::compare)
        .orElse(null);
  }

  private static @Nullable Cores cores(JsonNode env) {
    JsonNode ofNode = env.path("node_cores");
    return env.path("cores").isNumber()
        ? new Cores(env.path("cores").asInt(), ofNode.isNumber() ? ofNode.asInt() : null)
        : null;
  }

  private static @Nullable Long bytes(JsonNode figure) {
    return figure.isNumber() ? figure.asLong() : null;
  }
}
