package warpeval.protocol.measured;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Cases that were measured together, on one host. A ratio never takes figures from two sweeps.
 *
 * @param measurements the cases at the captured size
 * @param sizes the warm call along each size axis, on assembled inputs
 * @param discarded the reason, by case, for each record that may not be used
 * @param unmeasured the reason for each case or axis that was left out, such as the budget
 * @param live whether calls were timed inside the workload, since they cannot be replayed
 * @param lock the GPU lock that was held, in words, or ""
 */
public record Sweep(
    int stage,
    List<Measurement> measurements,
    List<SizeSeries> sizes,
    Map<String, String> discarded,
    Map<String, String> unmeasured,
    boolean live,
    String lock) {

  public Optional<Measurement> of(String route, Regime regime) {
    return measurements.stream()
        .filter(each -> each.name().equals(regime.caseOf(route)))
        .findFirst();
  }

  /** The warm case at a place among the sizes of the application's calls, where 0 leads. */
  public Optional<Measurement> ofSize(String route, int size) {
    String name = size == 0 ? route : route + "_size" + (size + 1);
    return measurements.stream().filter(each -> each.name().equals(name)).findFirst();
  }

  public Sweep without(Set<String> routes) {
    Map<String, String> others = new TreeMap<>(discarded);
    others.keySet().removeIf(name -> routes.contains(Regime.routeOf(name)));
    return new Sweep(
        stage,
        measurements.stream()
            .filter(each -> !routes.contains(Regime.routeOf(each.name())))
            .toList(),
        sizes.stream().map(series -> series.without(routes)).toList(),
        others,
        unmeasured,
        live,
        lock);
  }

  public boolean holdsWrongResults() {
    return sizes.stream()
        .flatMap(series -> series.points().stream())
        .anyMatch(point -> point.result() == SizeSeries.Result.WRONG);
  }

  /** The warm cases on a GPU, unless one gauge gives a peak for them all. */
  public List<Measurement> lackingDevicePeaks() {
    List<Measurement> onDevice =
        measurements.stream()
            .filter(each -> each.onDevice() && each.name().equals(Regime.routeOf(each.name())))
            .toList();
    return Gauge.seeing(onDevice).isPresent() ? List.of() : onDevice;
  }

  /** The fastest route without Warp. Only correct routes are ever measured. */
  public Optional<Measurement> strongest() {
    return measurements.stream()
        .filter(each -> each.device() == null && each.name().equals(Regime.routeOf(each.name())))
        .min(Comparator.comparingDouble(Measurement::seconds));
  }
}
