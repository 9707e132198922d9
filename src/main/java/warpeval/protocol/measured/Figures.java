package warpeval.protocol.measured;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Prints every figure in one way: two significant digits, in any locale. */
public final class Figures {
  /** Below this ratio, two figures are the same. It is applied before rounding. */
  public static final double DIFFERENCE = 1.5;

  public static final double MIB = 1 << 20;

  /**
   * Binary rounding puts 0.3 / 0.2 just under the threshold. The harness allows the same for that.
   */
  private static final double ROUNDING = 1e-9;

  private Figures() {}

  /** Whether one figure over another is too little to count as a difference. */
  public static boolean isSame(double factor) {
    return factor < DIFFERENCE * (1 - ROUNDING);
  }

  public static String number(double value) {
    if (value == 0) {
      return "0";
    }
    BigDecimal rounded = rounded(value);
    return (rounded.precision() < 2
            ? rounded.setScale(rounded.scale() + 1, RoundingMode.UNNECESSARY)
            : rounded)
        .toPlainString();
  }

  public static String time(double seconds) {
    double shown = rounded(seconds).doubleValue();
    if (shown >= 1) {
      return number(seconds) + " s";
    }
    return shown >= 1e-3 ? number(seconds * 1e3) + " ms" : number(seconds * 1e6) + " µs";
  }

  public static String memory(double bytes) {
    double mib = bytes / MIB;
    if (Math.abs(mib) < 0.1) {
      return number(mib * 1024) + " KiB";
    }
    return mib >= 1024 ? number(mib / 1024) + " GiB" : number(mib) + " MiB";
  }

  /** Below the threshold it has three digits, so that 1.46 cannot pass for 1.5. */
  public static String factor(double factor) {
    return (isSame(factor)
            ? BigDecimal.valueOf(factor).setScale(2, RoundingMode.DOWN).toPlainString()
            : number(factor))
        + "×";
  }

  /** An exact count. */
  public static String whole(long count) {
    return String.format(Locale.ROOT, count < 10_000 ? "%d" : "%,d", count);
  }

  /** For errors, which may be of any size. */
  public static String scientific(double value) {
    return value == 0 ? "0" : String.format(Locale.ROOT, "%.1e", value);
  }

  public static String percent(double share) {
    return number(100 * share) + " %";
  }

  public static String timeRatio(double baseline, double other) {
    return ratio(baseline, other, "faster", "slower");
  }

  public static String memoryRatio(double baseline, double other) {
    return ratio(baseline, other, "less", "more");
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private static String ratio(double baseline, double other, String smaller, String larger) {
    double factor = Math.max(baseline / other, other / baseline);
    return isSame(factor) ? "same" : number(factor) + "× " + (other < baseline ? smaller : larger);
  }

  private static BigDecimal rounded(double value) {
    return new BigDecimal(value).round(new MathContext(2, RoundingMode.HALF_EVEN));
  }
}
