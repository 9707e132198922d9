package warpeval.report.seam;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;
import warpeval.report.document.Section;

/**
 * Warp against the fastest correct route without it.
 *
 * @param complete whether the report is, in which case what was left out is listed with the gaps
 */
record RegimeTable(SeamState state, boolean complete) {
  private static final String FIGURES =
      " | Baseline | Warp | Time difference | Baseline mem | Warp mem | Memory difference";

  void addTo(Section.Builder page) {
    List<String> routeNames =
        state.prototypes().isEmpty() ? List.of(Route.WARP) : state.prototypes();
    List<WarpVersusBaseline> rows =
        routeNames.stream()
            .flatMap(
                name ->
                    Stream.of(Regime.values())
                        .map(regime -> new WarpVersusBaseline(state, name, regime)))
            .filter(this::shown)
            .toList();
    if (rows.isEmpty()) {
      return;
    }
    if (rows.stream().noneMatch(WarpVersusBaseline::measured)) {
      page.bullet(unmeasured(rows));
      return;
    }
    // The format keeps this heading and first column for a table that has the cold process.
    boolean cold = rows.stream().anyMatch(row -> row.regime() == Regime.COLD);
    page.heading(cold ? "Comparison by regime" : "Warp against the fastest route without it");
    page.caption(
        "Here the baseline is the fastest correct route without Warp, which each row names.");
    page.add(
        Block.Table.of(
            (cold ? "Regime" : "Case") + FIGURES,
            rows.stream().map(row -> cells(row, routeNames.size() > 1))));
  }

  private static Prose unmeasured(List<WarpVersusBaseline> rows) {
    Prose routes =
        Prose.join(
            "; ",
            rows.stream()
                .flatMap(
                    row ->
                        row.strongest().stream()
                            .map(
                                route ->
                                    Prose.of(
                                        "{} and {} for {} (against {})",
                                        Figure.time(route),
                                        Cells.memory(route),
                                        row.regime().phrase(),
                                        Cells.route(route))))
                .distinct());
    return Note.unknown(
        "Warp against the fastest route without it",
        "{}.{}",
        Prose.NOT_MEASURED,
        routes.within(" It would be set beside {}."));
  }

  private boolean shown(WarpVersusBaseline row) {
    if (row.measured() || complete) {
      return row.measured();
    }
    return row.regime() == Regime.COLD
        || (row.regime() != Regime.CACHED && row.strongest().isPresent());
  }

  private List<Prose> cells(WarpVersusBaseline row, boolean named) {
    Optional<Measurement> route = row.strongest();
    Optional<Measurement> warp = row.warp();
    boolean live = row.regime() == Regime.WARM && state.sweep().orElseThrow().live();
    Prose sides =
        Prose.join(
            " ",
            Stream.of(
                Prose.code(row.routeName()).onlyIf(named),
                route.map(Cells::route).orElse(Prose.EMPTY).within("against {}")));
    return List.of(
        Prose.of(
            "{}{}",
            live ? "Inside the workload, per call" : row.regime().title(),
            sides.within(" ({})")),
        Cells.time(route),
        Cells.time(warp),
        Ratios.time(route, warp),
        Cells.memory(route),
        Cells.memory(warp),
        Ratios.memory(route, warp));
  }
}
