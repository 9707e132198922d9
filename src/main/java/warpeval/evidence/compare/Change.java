package warpeval.evidence.compare;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.packet.Unit;

/**
 * One figure in both runs.
 *
 * @param ratio candidate over baseline; null if the baseline is 0
 */
public record Change(
    String name, Unit unit, long baseline, long candidate, @Nullable Double ratio) {
  static Change of(String name, Unit unit, long baseline, long candidate) {
    return new Change(
        name, unit, baseline, candidate, baseline == 0 ? null : (double) candidate / baseline);
  }

  static @Nullable Double percent(long baseline, long candidate) {
    return baseline == 0 ? null : 100.0 * (candidate - baseline) / baseline;
  }

  static String percentText(long baseline, long candidate) {
    Double percent = percent(baseline, candidate);
    return percent == null ? "unavailable" : String.format(Locale.ROOT, "%+.2f %%", percent);
  }

  Optional<String> regression(double threshold) {
    return Optional.ofNullable(ratio)
        .filter(factor -> factor >= threshold)
        .map(
            factor ->
                String.format(
                    Locale.ROOT,
                    "%s rose %.2f×, from %s to %s.",
                    name,
                    factor,
                    unit.rounded(baseline),
                    unit.rounded(candidate)));
  }
}
