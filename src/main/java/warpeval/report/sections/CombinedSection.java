package warpeval.report.sections;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;
import warpeval.report.document.Section;
import warpeval.report.seam.SeamNotes;

/** The whole application with the patches of several seams at once. */
final class CombinedSection {
  private static final String STRONGEST = "strongest";

  private CombinedSection() {}

  static Optional<Section> of(Evaluation evaluation) {
    return evaluation.combined().map(combined -> section(evaluation, combined));
  }

  private static Section section(Evaluation evaluation, Event.Combined combined) {
    var page = new Section.Builder();
    Sweep sweep = combined.sweep();
    Optional<Measurement> today = run(sweep, Route.TODAY);
    Optional<Measurement> routes = run(sweep, STRONGEST);
    Optional<Measurement> warp = run(sweep, Route.WARP);
    page.caption(
        "The whole workload with the patches of {} applied at once.",
        Prose.join(
            ", ",
            evaluation.selected().stream()
                .filter(state -> combined.seams().contains(state.seam().id()))
                .map(SeamState::label)));
    page.add(
        Block.Table.of(
            "Patches | Time | vs today's code | vs the routes | Peak mem",
            Stream.of(
                row("None: today's code", today, Optional.empty(), Optional.empty()),
                row("Each seam's fastest route without Warp", routes, today, Optional.empty()),
                row("Each seam's fastest Warp patch", warp, today, routes))));
    new TreeMap<>(sweep.discarded())
        .forEach(
            (name, why) ->
                page.bullet(
                    Note.observed("Not usable together", "{}, since {}.", Prose.code(name), why)));
    SeamNotes.leftOut(sweep).forEach(page::bullet);
    page.sources();
    return page.build("combined", Prose.of("All patches together"));
  }

  private static Optional<Measurement> run(Sweep sweep, String route) {
    return sweep.of(route, Regime.WORKLOAD).or(() -> sweep.of(route, Regime.WARM));
  }

  private static List<Prose> row(
      String title,
      Optional<Measurement> run,
      Optional<Measurement> today,
      Optional<Measurement> routes) {
    return List.of(
        Prose.of(title),
        Cells.time(run),
        Ratios.time(today, run),
        Ratios.time(routes, run),
        Cells.memory(run));
  }
}
