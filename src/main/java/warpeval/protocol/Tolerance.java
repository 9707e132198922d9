package warpeval.protocol;

import java.math.BigDecimal;
import java.util.Locale;

/** A float result is right within {@code atol + rtol × |exact|}. */
public record Tolerance(double rtol, double atol) {
  public String text() {
    return "rtol=" + plain(rtol) + ",atol=" + plain(atol);
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toString().toLowerCase(Locale.ROOT);
  }
}
