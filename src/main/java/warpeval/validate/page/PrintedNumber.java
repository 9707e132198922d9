package warpeval.validate.page;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * A positive number as it was printed.
 *
 * @param scale how many seconds or bytes one {@code unit} is
 */
public record PrintedNumber(BigDecimal number, String unit, double scale) {
  /** Digits with optional thousands separators, a fraction and an exponent. */
  public static final String NUMBER =
      "(?:\\d{1,3}(?:[,_'\\h]\\d{3}){1,6}|\\d{1,30}|(?=\\.\\d))(?:\\.\\d{1,30})?"
          + "(?:[eE][-+]?\\d{1,2})?";

  /** Lets a value that lies on a tie round either way, whichever its writer's arithmetic chose. */
  private static final double TIE = 1e-9;

  public static BigDecimal number(String printed) {
    return new BigDecimal(printed.replaceAll("[,_'\\h]", ""));
  }

  /** Whether the value rounds to this figure at the precision that it was printed with. */
  public boolean shows(double value) {
    // The zeros that end a whole number may be padding, beyond the format's two digits.
    int digits =
        number.scale() > 0
            ? number.precision()
            : Math.max(Math.min(2, number.precision()), number.stripTrailingZeros().precision());
    return isRounded(value, digits);
  }

  public boolean showsTwoDigitsOf(double value) {
    return isRounded(value, 2);
  }

  /** The value as this figure should have printed it. */
  public String corrected(double value) {
    return twoDigits(value / scale) + " " + unit;
  }

  public static String twoDigits(double value) {
    return round(value, 2).toPlainString();
  }

  private boolean isRounded(double value, int digits) {
    return round(value / scale * (1 - TIE), digits).compareTo(number) == 0
        || round(value / scale * (1 + TIE), digits).compareTo(number) == 0;
  }

  private static BigDecimal round(double value, int digits) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).round(new MathContext(digits))
        : BigDecimal.ZERO;
  }
}
