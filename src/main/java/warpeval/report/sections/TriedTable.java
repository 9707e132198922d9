package warpeval.report.sections;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Prose;
import warpeval.report.seam.RouteTable;
import warpeval.report.seam.SizeTable;

/** For the first screen: each route that was tried, what it took, and at what size that changes. */
record TriedTable(Evaluation evaluation, List<SeamState> seams) {
  /** Empty until some seam has a route. */
  Optional<Block> block() {
    if (seams.stream().allMatch(state -> RouteTable.withRows(state).isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        Block.Table.of(
            "What was tried | One call | Whole workload | At other sizes | Checks",
            seams.stream().flatMap(this::rows)));
  }

  private Stream<List<Prose>> rows(SeamState state) {
    String label = seams.size() > 1 ? state.label() + ", " : "";
    List<Prose> today =
        List.of(
            Prose.of("{}today's code", label),
            Cells.time(RouteTable.today(evaluation, state)),
            whole(state, Route.TODAY),
            Prose.DASH,
            Prose.DASH);
    return Stream.concat(
        Stream.of(today),
        RouteTable.withRows(state).stream().map(route -> row(state, label, route)));
  }

  private static List<Prose> row(SeamState state, String label, Route route) {
    Prose name = Prose.of("{}{}: {}", label, Prose.code(route.name()), route.title());
    return switch (route.status()) {
      case PASSED ->
          List.of(
              name,
              Cells.time(RouteTable.warm(state, route.name())),
              whole(state, route.name()),
              bySize(state, route),
              Prose.of("passed"));
      case WRITTEN -> untimed(name, RouteTable.status(state, route));
      default -> untimed(name, Prose.of(route.status().name().toLowerCase(Locale.ROOT)));
    };
  }

  private static List<Prose> untimed(Prose name, Prose why) {
    return List.of(name, Prose.NOT_MEASURED, Prose.DASH, Prose.DASH, why);
  }

  private static Prose whole(SeamState state, String route) {
    return Cells.time(state.sweep().flatMap(sweep -> sweep.of(route, Regime.WORKLOAD)));
  }

  /** Warp is held against the fastest route without it, and any other against today's code. */
  private static Prose bySize(SeamState state, Route route) {
    String other = route.onWarp() ? state.strongest() : Route.TODAY;
    return Prose.join(
            "; ",
            state.sweep().stream()
                .flatMap(sweep -> sweep.sizes().stream())
                .map(series -> along(series, route.name(), other)))
        .or(Prose.NOT_MEASURED);
  }

  private static Prose along(SizeSeries series, String route, String other) {
    List<Long> sizes =
        series.of(route).stream()
            .map(SizeSeries.Point::size)
            .filter(
                size -> series.at(route, size).isPresent() && series.at(other, size).isPresent())
            .toList();
    if (sizes.size() < 2) {
      return Prose.EMPTY;
    }
    return Prose.join(
            "; ",
            series.crossovers(route, other).stream()
                .map(
                    change ->
                        Prose.of(
                            change.fasterBelow().equals(route)
                                ? "faster than {} at {}, slower at {}"
                                : "slower than {} at {}, faster at {}",
                            Cells.route(other),
                            SizeTable.amount(series, change.bracket().below()),
                            Figures.whole(change.bracket().above()))))
        .or(
            Prose.of(
                "{} {}, from {} to {}",
                sizes.stream()
                    .flatMap(size -> series.faster(route, other, size).stream())
                    .findFirst()
                    .map(faster -> faster.equals(route) ? "never slower than" : "never faster than")
                    .orElse("the same as"),
                Cells.route(other),
                SizeTable.amount(series, sizes.get(0)),
                Figures.whole(sizes.get(sizes.size() - 1))));
  }
}
