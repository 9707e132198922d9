package warpeval.validate.read;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import warpeval.validate.page.CellGrammar;

/** One measurement under {@code results/}. Two with the same content are still two. */
public final class RawRecord {
  private static final int LONGEST_TEXT = 500;
  private static final int BUSY_PERCENT = 10;
  private static final Set<String> MEASUREMENTS = Set.of("timing", "host", "device");
  private static final double MIB = 1024 * 1024;

  /** The agent skill counts device memory in decimal megabytes. */
  private static final double MB = 1e6;

  private final String file;
  private final int line;
  private final JsonNode json;
  private final Map<String, String> texts = new HashMap<>();

  RawRecord(String file, int line, JsonNode json) {
    this.file = file;
    this.line = line;
    this.json = json;
  }

  public String file() {
    return file;
  }

  public int line() {
    return line;
  }

  public JsonNode json() {
    return json;
  }

  public String caseName() {
    return text("/case");
  }

  /** Empty if the field is absent or null. */
  public String text(String pointer) {
    return texts.computeIfAbsent(
        pointer,
        key -> {
          JsonNode value = at(key);
          return Limits.shortened(
              value.isContainerNode() ? value.toString() : value.asText(""), LONGEST_TEXT);
        });
  }

  public boolean isWarp() {
    return at("/timing/warp_candidate").asBoolean(false);
  }

  boolean isBaseline() {
    return !isWarp() && caseName().toLowerCase(Locale.ROOT).startsWith("baseline");
  }

  public boolean isCold() {
    return at("/timing/warmup_discarded").asInt(1) == 0
        || caseName().toLowerCase(Locale.ROOT).matches(".*(cold|one.?shot).*");
  }

  public boolean failed() {
    return !text("/error").isEmpty()
        || json.path("returncode").asInt(0) != 0
        || json.at("/check/wrong").asLong(0) > 0;
  }

  /** A record that gives no size is comparable with any. */
  public boolean hasSizeOf(RawRecord other) {
    String size = text("/size");
    return size.isEmpty() || other.text("/size").isEmpty() || size.equals(other.text("/size"));
  }

  /** Why no ratio may be taken between the two, if they are of different hosts or commits. */
  public Optional<String> apartFrom(RawRecord other) {
    return differing(other, "host", "hostname")
        .or(() -> sharesCommitWith(other) ? Optional.empty() : differing(other, "commit"));
  }

  /** What suggests, and does not prove, that the two are of different hosts. */
  public Optional<String> doubtOnHost(RawRecord other) {
    return text("/env/host").isEmpty()
        ? differing(other, "os", "cpu", "cores", "gpu", "driver")
        : Optional.empty();
  }

  private boolean sharesCommitWith(RawRecord other) {
    String ours = ParsedReport.hashAtStart(text("/env/commit")).orElse("");
    String theirs = ParsedReport.hashAtStart(other.text("/env/commit")).orElse("");
    return ours.startsWith(theirs) || theirs.startsWith(ours);
  }

  private Optional<String> differing(RawRecord other, String... fields) {
    for (String field : fields) {
      String ours = text("/env/" + field);
      String theirs = other.text("/env/" + field);
      if (!ours.isEmpty() && !theirs.isEmpty() && !ours.equals(theirs)) {
        return Optional.of(
            "`env.%s` is %s in %s and %s in %s"
                .formatted(field, ours, place(), theirs, other.place()));
      }
    }
    return Optional.empty();
  }

  /** Time and memory may be taken in separate passes over one case. */
  public boolean isSameCaseAs(RawRecord other) {
    return caseName().equals(other.caseName()) && hasSizeOf(other);
  }

  public Optional<Double> seconds() {
    return amount("/timing/seconds", 1);
  }

  public Optional<Double> bytes(CellGrammar.Domain domain) {
    return switch (domain) {
      case HOST -> amount("/host/peak_bytes", 1).or(() -> amount("/host/peak_mb", MIB));
      case DEVICE -> amount("/device/process_bytes", 1).or(() -> amount("/device/process_mb", MB));
      case ALLOCATORS -> amount("/device/allocator_bytes", 1);
    };
  }

  /** Whether the record has the field for this domain, even if only to say that it is unknown. */
  public boolean speaksOf(CellGrammar.Domain domain) {
    String field =
        switch (domain) {
          case HOST -> "/host/peak_mb";
          case DEVICE -> "/device/process_mb";
          case ALLOCATORS -> "/device/allocator_bytes";
        };
    return bytes(domain).isPresent() || !at(field).isMissingNode();
  }

  /** Whether its GPU had another tenant, or was busy, before, during or after it. */
  public boolean isContended() {
    return json.path("contention")
        .valueStream()
        .anyMatch(
            reading ->
                reading.path("other_tenants").asInt(0) > 0
                    || reading.path("utilization_percent").asInt(0) >= BUSY_PERCENT);
  }

  public String place() {
    return file + ":" + line;
  }

  /** A driver may write a measurement's fields into the record itself, and not under its name. */
  private JsonNode at(String pointer) {
    String[] steps = pointer.split("/", 3);
    boolean flat =
        steps.length == 3 && MEASUREMENTS.contains(steps[1]) && !json.path(steps[1]).isObject();
    return json.at(flat ? "/" + steps[2] : pointer);
  }

  private Optional<Double> amount(String pointer, double scale) {
    JsonNode value = at(pointer);
    return Optional.of(value.asDouble(0) * scale).filter(v -> Double.isFinite(v) && v > 0);
  }
}
