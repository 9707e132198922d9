package warpeval.report.seam;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Phase;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.BarPlot;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.LinePlot;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** What a new process pays, alone and spread over its calls. */
record OneTimeCosts(SeamState state, Sweep sweep) {
  private static final List<Phase> PARTS =
      List.of(Phase.IMPORT, Phase.LOAD_INPUTS, Phase.FIRST_CALL);
  private static final List<Integer> CALLS = List.of(1, 10, 100);

  /** A one-shot process, measured or not. */
  private record Start(Prose label, Optional<Measurement> measured) {
    Prose cell(Phase phase, Prose missing) {
      return Cells.of(measured.flatMap(each -> Figure.phase(each, phase)), missing);
    }

    BarPlot.Row bar() {
      return new BarPlot.Row(
          label,
          Cells.time(measured),
          measured.stream()
              .flatMap(each -> PARTS.stream().map(part -> each.phase(part).orElse(0.0)))
              .toList());
    }
  }

  void addTo(Section.Builder page) {

    if (routes().isEmpty()) {
      page.bullet(
          Note.unknown(
              "One-shot processes",
              "{}{}.",
              Prose.NOT_MEASURED,
              sweep.live() ? ", since the calls cannot be replayed outside the workload" : ""));
      return;
    }
    page.heading("One-time costs");
    alone(page);
    if (routes().stream()
        .flatMap(name -> cold(name).stream())
        .anyMatch(each -> !each.totals().isEmpty())) {
      amortized(page);
    }
  }

  /** What was left out is listed with the gaps. */
  private List<String> routes() {
    return state.timedRoutes().stream().filter(name -> cold(name).isPresent()).toList();
  }

  private Optional<Measurement> cold(String route) {
    return sweep.of(route, Regime.COLD);
  }

  private void alone(Section.Builder page) {
    boolean withWarp = routes().stream().anyMatch(Route::isWarp);
    List<Start> starts = new ArrayList<>();
    List<List<Prose>> rows = new ArrayList<>();
    for (String name : routes()) {
      Optional<Measurement> cached = sweep.of(name, Regime.CACHED);
      List<Start> own =
          new ArrayList<>(
              List.of(
                  new Start(
                      Prose.of(
                          "{}{}", Cells.route(name), cached.isPresent() ? ", empty cache" : ""),
                      cold(name))));
      cached.ifPresent(
          each -> own.add(new Start(Prose.of("{}, cached kernels", Cells.route(name)), cached)));
      Prose withoutPhase = Route.isWarp(name) ? Prose.NOT_MEASURED : Prose.missing("n/a");
      for (Start start : own) {
        List<Prose> row = new ArrayList<>(List.of(start.label()));
        PARTS.forEach(part -> row.add(start.cell(part, Prose.NOT_MEASURED)));
        row.add(Cells.time(start.measured()));
        if (withWarp) {
          row.add(start.cell(Phase.INITIALIZATION, withoutPhase));
          row.add(start.cell(Phase.KERNELS, withoutPhase));
        }
        rows.add(row);
      }
      starts.addAll(own);
    }
    page.add(
        BarPlot.of(
            "A new process, to the end of its first call",
            PARTS.stream().map(Phase::words).toList(),
            0,
            starts.stream().map(Start::bar).toList()));
    page.caption(
        "Each row is a new process that makes one call.{}",
        withWarp
            ? " Warp's initialization, and compiling or loading its kernels, are parts of the"
                + " total."
            : "");
    page.add(
        Block.Table.of(
            "Process | Imports | Loading inputs | First call | Total"
                + (withWarp ? " | Warp init | Kernels" : ""),
            rows.stream()));
  }

  private void amortized(Section.Builder page) {
    Map<String, List<LinePlot.Reading>> readings = new LinkedHashMap<>();
    routes()
        .forEach(
            name ->
                readings.put(
                    name,
                    CALLS.stream()
                        .map(
                            calls ->
                                new LinePlot.Reading(calls, total(name, calls), List.of(), false))
                        .toList()));
    page.add(
        new LinePlot.Data(readings, List.of(), Optional.empty())
            .plot("Total time of a cold process", "calls", LinePlot.Scale.TIME));
    page.caption(
        "From the start of a cold process to the end of its first calls, with the one-time costs"
            + " spread over them.");
    page.add(
        Block.Table.of(
            "Route | 1 call | 10 calls | 100 calls",
            routes().stream()
                .map(
                    name ->
                        Stream.concat(
                                Stream.of(Cells.route(name)),
                                CALLS.stream().map(calls -> cell(name, calls)))
                            .toList())));
  }

  private Optional<Figure> total(String route, int calls) {
    return cold(route).flatMap(each -> Figure.total(each, calls));
  }

  private Prose cell(String route, int calls) {
    return total(route, calls)
        .map(
            total ->
                Prose.of(
                    "{}{}", total, Prose.of(" ({} each)", total.perCall(calls)).onlyIf(calls > 1)))
        .orElse(Prose.NOT_MEASURED);
  }
}
