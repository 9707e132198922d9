package warpeval.report;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiFunction;
import warpeval.protocol.Measurement;
import warpeval.protocol.Regime;
import warpeval.protocol.SeamWork;

/** A Warp variant and the fastest correct route without Warp, in one regime of one sweep. */
record Matchup(SeamWork work, String variant, Regime regime) {
  Optional<Measurement> warp() {
    return work.sweep().flatMap(sweep -> sweep.of(variant, regime));
  }

  Optional<Measurement> strongest() {
    // Without Warp there is no kernel cache, so a cold process is the one to compare with.
    Regime comparable = regime == Regime.CACHED ? Regime.COLD : regime;
    return work.sweep().stream()
        .flatMap(
            sweep -> work.baselines().stream().flatMap(name -> sweep.of(name, comparable).stream()))
        .min(Comparator.comparingDouble(Measurement::seconds));
  }

  /** Empty unless both were measured. The function takes the route first. */
  <T> Optional<T> both(BiFunction<Measurement, Measurement, T> compare) {
    return strongest().flatMap(route -> warp().map(warp -> compare.apply(route, warp)));
  }

  boolean measured() {
    return strongest().isPresent() && warp().isPresent();
  }
}
