package warpeval.validate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Optional;

/** One measurement under {@code results/}. */
record RawRecord(String file, int line, JsonNode json) {
  private static final double MIB = 1024 * 1024;

  /** The agent skill counts device memory in decimal megabytes. */
  private static final double MB = 1e6;

  String caseName() {
    return text("/case");
  }

  /** Empty if the field is absent or null. */
  String text(String pointer) {
    JsonNode value = json.at(pointer);
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  boolean isWarp() {
    return json.at("/timing/warp_candidate").asBoolean(false);
  }

  boolean isBaseline() {
    return !isWarp() && caseName().toLowerCase(Locale.ROOT).startsWith("baseline");
  }

  boolean isCold() {
    return json.at("/timing/warmup_discarded").asInt(1) == 0
        || caseName().toLowerCase(Locale.ROOT).matches(".*(cold|one.?shot).*");
  }

  boolean failed() {
    return !text("/error").isEmpty() || json.path("returncode").asInt(0) != 0;
  }

  /** A record that gives no size is comparable with any. */
  boolean hasSizeOf(RawRecord other) {
    String size = text("/size");
    return size.isEmpty() || other.text("/size").isEmpty() || size.equals(other.text("/size"));
  }

  /** Time and memory may be taken in separate passes over one case. */
  boolean isSameCaseAs(RawRecord other) {
    return caseName().equals(other.caseName()) && hasSizeOf(other);
  }

  Optional<Double> seconds() {
    return amount("/timing/seconds", 1);
  }

  Optional<Double> bytes(Cells.Domain domain) {
    return switch (domain) {
      case HOST -> amount("/host/peak_bytes", 1).or(() -> amount("/host/peak_mb", MIB));
      case DEVICE -> amount("/device/process_bytes", 1).or(() -> amount("/device/process_mb", MB));
    };
  }

  /** Whether the record has the field for this domain, even if only to say that it is unknown. */
  boolean speaksOf(Cells.Domain domain) {
    String field = domain == Cells.Domain.HOST ? "/host/peak_mb" : "/device/process_mb";
    return bytes(domain).isPresent() || !json.at(field).isMissingNode();
  }

  String place() {
    return file + ":" + line;
  }

  private Optional<Double> amount(String pointer, double scale) {
    JsonNode value = json.at(pointer);
    return Optional.of(value.asDouble(0) * scale).filter(v -> Double.isFinite(v) && v > 0);
  }
}
