package warpeval.validate.page;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The grammar of time and memory cells. */
public final class CellGrammar {
  public enum Domain {
    HOST,
    DEVICE,
    /** The device, as the array libraries count it. */
    ALLOCATORS
  }

  public static final String MISSING_WORDS =
      "not measured|not available|no representative data|unknown|n/a";

  /** What may follow a cell's value: a remark, a spread or a footnote's mark. */
  static final String REMARK = "(?: ?[(,;:±†‡*].*| " + Text.DASH + " .*|\\.)?";

  private static final Pattern MISSING = Pattern.compile("(?i)(?:" + MISSING_WORDS + ")" + REMARK);
  private static final Pattern ESTIMATE =
      Pattern.compile("(?i)\\b(estimat|est\\.|approx|extrapolat|projected|guess)");
  private static final String AMOUNT = "(?<number>" + PrintedNumber.NUMBER + ") ?(?<unit>\\p{L}+)";
  private static final Pattern TIME = Pattern.compile(AMOUNT + REMARK);
  private static final Pattern PART_SEPARATOR = Pattern.compile("(?i)(?<!\\bn)/|[+;·]|, |<br ?/?>");
  private static final Pattern DOMAIN =
      Pattern.compile(
          "(?i)\\(?\\b(?:(?<host>host|rss|ram|cpu)|(?<pools>device"
              + " allocators)|device|gpu|vram)\\b[):]?");
  private static final Pattern MEMORY_PART = Pattern.compile("(?:peak )?" + AMOUNT + "(?: peak)?");
  private static final Pattern BYTES = Pattern.compile("(?:([kmgt])(i?))?b(?:ytes?)?");

  private CellGrammar() {}

  public static boolean isMissing(Text cell) {
    return MISSING.matcher(cell.words()).matches();
  }

  /** Empty for missing evidence, and for whatever is no measured time. */
  public static Optional<PrintedNumber> time(Text cell) {
    Matcher time = TIME.matcher(cell.words());
    return time.matches() && !ESTIMATE.matcher(cell.words()).find()
        ? figure(time, seconds(time.group("unit").toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  /** The figures of a memory cell: none for missing evidence, or if it cannot be read. */
  public static Map<Domain, PrintedNumber> memory(Text cell) {
    return readMemory(cell).orElse(Map.of());
  }

  public static boolean isMemory(Text cell) {
    return isMissing(cell) || readMemory(cell).isPresent();
  }

  private static Optional<Map<Domain, PrintedNumber>> readMemory(Text cell) {
    if (ESTIMATE.matcher(cell.words()).find()) {
      return Optional.empty();
    }
    String withoutRemarks =
        cell.words().replaceAll("(?i)\\((?!(host|device)\\))[^()]*\\)|[†‡*]", "");
    var figures = new EnumMap<Domain, PrintedNumber>(Domain.class);
    for (String part : PART_SEPARATOR.split(withoutRemarks, -1)) {
      String value = DOMAIN.matcher(part).replaceAll("").strip();
      if (MISSING.matcher(value).matches()) {
        continue;
      }
      Matcher amount = MEMORY_PART.matcher(value);
      Matcher domain = DOMAIN.matcher(part);
      if (!amount.matches() || !domain.find()) {
        return Optional.empty();
      }
      Optional<PrintedNumber> figure = figure(amount, bytes(amount.group("unit")));
      Domain named =
          domain.group("host") != null
              ? Domain.HOST
              : domain.group("pools") != null ? Domain.ALLOCATORS : Domain.DEVICE;
      if (figure.isEmpty() || figures.put(named, figure.get()) != null) {
        return Optional.empty();
      }
    }
    return Optional.of(figures);
  }

  private static Optional<PrintedNumber> figure(Matcher amount, double scale) {
    BigDecimal number = PrintedNumber.number(amount.group("number"));
    return number.signum() > 0 && !Double.isNaN(scale)
        ? Optional.of(new PrintedNumber(number, amount.group("unit"), scale))
        : Optional.empty();
  }

  /** NaN for any other unit. */
  public static double seconds(String unit) {
    return switch (unit) {
      case "ns", "nsec", "nanoseconds" -> 1e-9;
      // The micro sign and the Greek letter look alike.
      case "us", "µs", "μs", "usec", "microseconds" -> 1e-6;
      case "ms", "msec", "milliseconds" -> 1e-3;
      case "s", "sec", "secs", "second", "seconds" -> 1;
      case "min", "mins", "minute", "minutes" -> 60;
      case "h", "hr", "hrs", "hour", "hours" -> 3600;
      default -> Double.NaN;
    };
  }

  public static double bytes(String unit) {
    Matcher parts = BYTES.matcher(unit.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Double.NaN;
    }
    return parts.group(1) == null
        ? 1
        : Math.pow(parts.group(2).isEmpty() ? 1000 : 1024, "kmgt".indexOf(parts.group(1)) + 1);
  }
}
