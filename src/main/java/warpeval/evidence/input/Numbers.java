package warpeval.evidence.input;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.UserError;

/** Reads numbers as any locale writes them, taking the decimal mark from their neighbours. */
public final class Numbers {
  private static final int LONGEST = 60;
  private static final Pattern SPACING = Pattern.compile("[\\s\\u00A0\\u202F\\u2009'’_]");
  private static final Pattern ABSENT = Pattern.compile("(?i)|-|–|—|#?n/?a|null|none|unknown");
  private static final Pattern EITHER = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern WITH_POINT = form('.', ',');
  private static final Pattern WITH_COMMA = form(',', '.');

  private final Set<Character> marks;

  private Numbers(Set<Character> marks) {
    this.marks = marks;
  }

  private static Pattern form(char decimal, char thousands) {
    return Pattern.compile(
        "[+-]?(?=D?\\d)(\\d*|[1-9]\\d{0,2}(T\\d{2,3})*T\\d{3})(D\\d*)?([eE][+-]?\\d{1,2})?"
            .replace("D", "[" + decimal + "]")
            .replace("T", "[" + thousands + "]"));
  }

  /** The convention that these cells show. A table with semicolons is presumed to have none. */
  public static Numbers like(Stream<String> cells, boolean semicolons) {
    Set<Character> marks = new HashSet<>();
    cells
        .map(Numbers::compact)
        .forEach(
            text -> {
              boolean point = WITH_POINT.matcher(text).matches();
              if (point != WITH_COMMA.matcher(text).matches()) {
                marks.add(point ? '.' : ',');
              }
            });
    return new Numbers(marks.isEmpty() && semicolons ? Set.of('.', ',') : marks);
  }

  public static boolean isAbsent(String cell) {
    return ABSENT.matcher(cell).matches();
  }

  public static boolean isNumber(String cell) {
    String text = compact(cell);
    return WITH_POINT.matcher(text).matches() || WITH_COMMA.matcher(text).matches();
  }

  /**
   * The value of a cell.
   *
   * @param whole whether the column holds whole numbers, so that 1,234 has only one meaning
   * @param error makes the error for a problem, with its place
   */
  public BigDecimal parse(String cell, boolean whole, Function<String, UserError> error) {
    String text = compact(cell);
    boolean point = WITH_POINT.matcher(text).matches();
    if (!point && !WITH_COMMA.matcher(text).matches()) {
      throw error.apply(
          InputLimits.brief(cell) + " is not a number. Give plain digits, without a unit.");
    }
    if (EITHER.matcher(text).matches()) {
      if (marks.size() == 1 && !(whole && !text.endsWith("000"))) {
        point = marks.contains('.');
      } else if (whole) {
        point = text.contains(",");
      } else if (!marks.isEmpty() || text.contains(",")) {
        throw error.apply(
            "%s could hold a decimal or a thousands separator. Write %s0 or %s."
                .formatted(cell, text.replace(',', '.'), text.replaceAll("[.,]", "")));
      }
    }
    var value =
        new BigDecimal(point ? text.replace(",", "") : text.replace(".", "").replace(',', '.'));
    if (value.signum() < 0) {
      throw error.apply(cell + " is below zero. Give a number that is not negative.");
    }
    return value;
  }

  /** Rounds to a whole number, and throws ArithmeticException if that takes over 63 bits. */
  public static long round(BigDecimal value) {
    return value.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
  }

  public static long round(double value) {
    if (!(Math.abs(value) < 0x1p63)) {
      throw new ArithmeticException("out of range");
    }
    return Math.round(value);
  }

  private static String compact(String cell) {
    return cell.length() > LONGEST ? "" : SPACING.matcher(cell).replaceAll("").replace('−', '-');
  }
}
