package warpeval.engine.sweep;

import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import warpeval.engine.work.Recorder;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;

/** Fails the routes whose faults only a sweep shows. */
record SweepFailures(Recorder recorder, SeamState seam) {
  /** Where all else was measured, a formulation's discarded case is its own fault, and no gap. */
  Sweep withoutBrokenFormulations(Sweep sweep) {
    Map<Route, String> broken = new LinkedHashMap<>();
    for (Map.Entry<String, String> discarded : sweep.discarded().entrySet()) {
      Optional<Route> route = seam.route(Regime.routeOf(discarded.getKey()));
      if (route.filter(SeamState::isFormulation).isEmpty()) {
        return sweep;
      }
      broken.putIfAbsent(
          route.orElseThrow(),
          "its case %s, which was discarded since %s"
              .formatted(discarded.getKey(), discarded.getValue()));
    }
    broken.forEach(this::fail);
    return sweep.without(broken.keySet().stream().map(Route::name).collect(toSet()));
  }

  /** A patch that is wrong at another size fails, and keeps none of its figures. */
  Set<String> wrongPatches(List<SizeSeries> sizes) {
    Set<String> failed = new TreeSet<>();
    for (SizeSeries series : sizes) {
      for (SizeSeries.Point point : series.points()) {
        Optional<Route> route = seam.route(point.variant());
        if (route.isPresent()
            && isItsFault(route.get(), series, point)
            && failed.add(point.variant())) {
          fail(
              route.get(),
              "another size: it disagrees with the oracle at %s = %d (%s)"
                  .formatted(series.axis(), point.size(), point.file()));
        }
      }
    }
    return failed;
  }

  /** Where a recipe's reference judges, another patch may only be doing what today's code does. */
  private boolean isItsFault(Route route, SizeSeries series, SizeSeries.Point point) {
    boolean todayIsRight =
        series.of(Route.TODAY).stream()
            .anyMatch(
                own -> own.size() == point.size() && own.measurement() != null && !own.unchecked());
    return point.result() == SizeSeries.Result.WRONG
        && (todayIsRight || !seam.servedByRecipe() || route.author() == Route.Author.RECIPE);
  }

  private void fail(Route route, String check) {
    recorder.recordFailure(seam.seam(), route, check);
  }
}
