package warpeval.report.seam;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Phase;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;
import warpeval.report.document.Section;

/** The most that any work on a seam could give the whole workload, and how much each route gave. */
record CeilingNotes(SeamState state) {
  void addTo(Section.Builder page) {
    page.heading("The whole workload and its ceiling");
    Optional<Event.FloorSettled> settled = state.last(Event.FloorSettled.class);
    settled.ifPresent(event -> page.bullet(ceiling(event)));
    Optional<Figure> ceiling =
        settled
            .map(Event.FloorSettled::floor)
            .map(floor -> Figure.time(floor.whole()).over(Figure.time(floor.stubbed())));
    state.sweep().ifPresent(sweep -> reached(page, sweep, ceiling));
  }

  private static Prose ceiling(Event.FloorSettled settled) {
    Floor floor = settled.floor();
    if (floor == null) {
      return Note.unknown(
          "Ceiling",
          "{}, since {}. The profile gives the seam's inclusive time, and Gate F stays open.",
          Prose.NOT_AVAILABLE,
          settled.problem());
    }
    Prose memory =
        Figure.host(floor.whole())
            .flatMap(whole -> Figure.host(floor.stubbed()).map(stubbed -> quotient(whole, stubbed)))
            .orElse(Prose.EMPTY);
    return Note.measured(
        "Ceiling",
        "the workload as it is, over the workload with this seam costing nothing (it hands back"
            + " recorded results): time {}{}{}.",
        quotient(Figure.time(floor.whole()), Figure.time(floor.stubbed())),
        memory.within(", peak host memory {}"),
        onDevice(floor).within(", {}"));
  }

  private static Prose onDevice(Floor floor) {
    return Prose.join(
            ", ",
            Stream.of(Gauge.values())
                .map(gauge -> onDevice(floor, gauge).within(gauge.words() + " peak {}")))
        .or(Prose.of("device peak {}", Prose.NOT_AVAILABLE))
        .onlyIf(floor.whole().onDevice());
  }

  private static Prose onDevice(Floor floor, Gauge gauge) {
    Measurement stubbed = floor.stubbed();
    boolean holdsNothing = !stubbed.onDevice() || gauge.read(stubbed).equals(Optional.of(0L));
    return Figure.device(floor.whole(), gauge)
        .map(
            whole ->
                Figure.device(stubbed, gauge)
                    .map(without -> quotient(whole, without))
                    .orElse(Prose.of("{} against none", whole).onlyIf(holdsNothing)))
        .orElse(Prose.EMPTY);
  }

  private static Prose quotient(Figure whole, Figure stubbed) {
    return Prose.of("{} / {} = {}", whole, stubbed, whole.over(stubbed));
  }

  private void reached(Section.Builder page, Sweep sweep, Optional<Figure> ceiling) {
    Optional<Measurement> today = sweep.of(Route.TODAY, Regime.WORKLOAD);
    List<Measurement> runs =
        state.timedRoutes().stream()
            .flatMap(name -> sweep.of(name, Regime.WORKLOAD).stream())
            .toList();
    if (runs.isEmpty()) {
      return;
    }
    page.caption(
        "The whole workload on each route. The ceiling reached is the time saved, as a share of"
            + " what a free seam would save; it is given only where both differences count.");
    page.add(
        Block.Table.of(
            "Route | Time | vs today's code | Ceiling reached | Inside the seam | Around it",
            runs.stream()
                .map(run -> row(run, today.filter(first -> !first.equals(run)), ceiling))));
  }

  private static List<Prose> row(
      Measurement run, Optional<Measurement> today, Optional<Figure> ceiling) {
    Optional<Figure> reached =
        today
            .map(first -> Figure.time(first).over(Figure.time(run)))
            .filter(gain -> !Figures.isSame(gain.value()))
            .flatMap(
                gain ->
                    ceiling.filter(most -> !Figures.isSame(most.value())).map(gain::partOfCeiling));
    return List.of(
        Cells.route(run),
        Cells.time(Optional.of(run)),
        Ratios.time(today, Optional.of(run)),
        Cells.of(reached, Prose.DASH),
        Cells.of(Figure.phase(run, Phase.IN_SEAM), Prose.NOT_MEASURED),
        Cells.of(Figure.phase(run, Phase.AFTER_SEAM), Prose.NOT_MEASURED));
  }
}
