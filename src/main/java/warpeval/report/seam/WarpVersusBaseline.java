package warpeval.report.seam;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiFunction;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.SeamState;

/** A Warp route and the fastest correct route without Warp, in one regime of one sweep. */
public record WarpVersusBaseline(SeamState state, String routeName, Regime regime) {
  public Optional<Measurement> warp() {
    return state.sweep().flatMap(sweep -> sweep.of(routeName, regime));
  }

  Optional<Measurement> strongest() {
    return state.sweep().stream()
        .flatMap(sweep -> state.baselines().stream().flatMap(name -> route(sweep, name).stream()))
        .min(Comparator.comparingDouble(Measurement::seconds));
  }

  /** A route that stores no kernels has no cached case, and starts as its cold one does. */
  private Optional<Measurement> route(Sweep sweep, String name) {
    return sweep
        .of(name, regime)
        .or(() -> regime == Regime.CACHED ? sweep.of(name, Regime.COLD) : Optional.empty());
  }

  /** Empty unless both were measured. The function takes the route first. */
  public <T> Optional<T> both(BiFunction<Measurement, Measurement, T> compare) {
    return strongest().flatMap(route -> warp().map(warp -> compare.apply(route, warp)));
  }

  boolean measured() {
    return strongest().isPresent() && warp().isPresent();
  }
}
