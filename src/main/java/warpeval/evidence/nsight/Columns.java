package warpeval.evidence.nsight;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.evidence.input.Delimited;

/** The columns of one table, found by name and never by position. */
final class Columns {
  private static final Map<String, Long> NANOSECONDS =
      Map.of(
          "",
          1L,
          "ns",
          1L,
          "nsec",
          1L,
          "us",
          1000L,
          "usec",
          1000L,
          "ms",
          1_000_000L,
          "msec",
          1_000_000L,
          "s",
          1_000_000_000L,
          "sec",
          1_000_000_000L);

  /** A bare size column is from the old report, which is in KiB. */
  private static final Map<String, Long> BYTES =
      Map.of(
          "",
          1L << 10,
          "b",
          1L,
          "kb",
          1000L,
          "mb",
          1_000_000L,
          "gb",
          1_000_000_000L,
          "kib",
          1L << 10,
          "mib",
          1L << 20,
          "gib",
          1L << 30);

  private static final Pattern WITH_UNIT =
      Pattern.compile("(totaltime|total|duration|start|bytes|time)(|[num]?s|[num]?sec|[kmg]?i?b)");

  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<String, String> units = new HashMap<>();

  Columns(List<String> header) {
    for (int at = 0; at < header.size(); at++) {
      String key = Delimited.key(header.get(at)).replace('µ', 'u').replace('μ', 'u');
      Matcher measured = WITH_UNIT.matcher(key);
      if (measured.matches()) {
        key = measured.group(1);
        units.put(key, measured.group(2));
      }
      positions.putIfAbsent(key, at);
    }
  }

  /** The report that such a header belongs to. The API's also stands for the system's. */
  Optional<StatsReport> report() {
    if (has("start") && has("duration") && has("name") && (has("grdx") || has("strm"))) {
      return Optional.of(StatsReport.TRACE);
    }
    if (has("category") || count() < 0) {
      return Optional.empty();
    }
    if (has("operation") || (has("name") && (has("operations") || has("count")))) {
      if (has("totaltime")) {
        return Optional.of(StatsReport.MEMORY_TIME);
      }
      return has("total") ? Optional.of(StatsReport.MEMORY_SIZE) : Optional.empty();
    }
    if (!has("totaltime") || name() < 0) {
      return Optional.empty();
    }
    return Optional.of(
        has("range") ? StatsReport.NVTX : has("instances") ? StatsReport.KERNELS : StatsReport.API);
  }

  int name() {
    return position("name", "operation", "range");
  }

  int count() {
    return position("instances", "numcalls", "calls", "count", "operations");
  }

  /** The column that the report adds up. */
  String amount() {
    return has("totaltime") ? "totaltime" : has("duration") ? "duration" : "total";
  }

  int position(String... keys) {
    return Stream.of(keys).filter(this::has).findFirst().map(positions::get).orElse(-1);
  }

  /** Nanoseconds or bytes in one unit of the column; empty if its unit is of the wrong kind. */
  Optional<Long> scale(String key) {
    boolean size = key.equals("total") || key.equals("bytes");
    String unit = units.getOrDefault(key, "");
    return Optional.ofNullable(
        (size ? BYTES : NANOSECONDS).get(key.equals("bytes") && unit.isEmpty() ? "b" : unit));
  }

  private boolean has(String key) {
    return positions.containsKey(key);
  }
}
