package warpeval.report.sections;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamWork;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Prose;

/** For the first screen: each route that was tried, what it took, and at what size that changes. */
record TriedTable(Evaluation evaluation, List<SeamWork> seams) {
  /** Empty until some seam has a route. */
  Optional<Block> block() {
    if (seams.stream().allMatch(work -> SolutionTable.withRows(work).isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        Block.Table.of(
            "What was tried | One call | Whole workload | At other sizes | Checks",
            seams.stream().flatMap(this::rows)));
  }

  private Stream<List<Prose>> rows(SeamWork work) {
    String label = seams.size() > 1 ? work.label() + ", " : "";
    List<Prose> today =
        List.of(
            Prose.of("{}today's code", label),
            Cells.time(SolutionTable.today(evaluation, work)),
            whole(work, Solution.BASELINE),
            Prose.DASH,
            Prose.DASH);
    return Stream.concat(
        Stream.of(today),
        SolutionTable.withRows(work).stream().map(route -> row(work, label, route)));
  }

  private static List<Prose> row(SeamWork work, String label, Solution route) {
    Prose name = Prose.of("{}{}: {}", label, Prose.code(route.name()), route.title());
    return switch (route.status()) {
      case PASSED ->
          List.of(
              name,
              Cells.time(SolutionTable.warm(work, route.name())),
              whole(work, route.name()),
              bySize(work, route),
              Prose.of("passed"));
      case WRITTEN -> untimed(name, SolutionTable.status(work, route));
      default -> untimed(name, Prose.of(route.status().name().toLowerCase(Locale.ROOT)));
    };
  }

  private static List<Prose> untimed(Prose name, Prose why) {
    return List.of(name, Prose.NOT_MEASURED, Prose.DASH, Prose.DASH, why);
  }

  private static Prose whole(SeamWork work, String route) {
    return Cells.time(work.sweep().flatMap(sweep -> sweep.of(route, Regime.WORKLOAD)));
  }

  /** Warp is held against the fastest route without it, and any other against today's code. */
  private static Prose bySize(SeamWork work, Solution route) {
    String other = route.onWarp() ? work.strongest() : Solution.BASELINE;
    return Prose.join(
            "; ",
            work.sweep().stream()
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
                            Cells.variant(other),
                            SizeTable.amount(series, change.bracket().below()),
                            Figures.whole(change.bracket().above()))))
        .or(
            Prose.of(
                "never changes places with {}, from {} to {}",
                Cells.variant(other),
                SizeTable.amount(series, sizes.get(0)),
                Figures.whole(sizes.get(sizes.size() - 1))));
  }
}
