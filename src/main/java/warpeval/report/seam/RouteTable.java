package warpeval.report.seam;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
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

/** Every route of a seam against today's code, in order of scope and never of result. */
public record RouteTable(Evaluation evaluation, SeamState state) {
  /** Today's code as the sweep measured it, or as the census did where there is no sweep. */
  public static Optional<Measurement> today(Evaluation evaluation, SeamState state) {
    return warm(state, Route.TODAY)
        .or(
            () ->
                evaluation
                    .census()
                    .flatMap(census -> census.stage(state.seam()))
                    .map(Census.Stage::perCall));
  }

  /** A route that never applied has a line under the table instead. */
  public static List<Route> withRows(SeamState state) {
    return state.routes().stream()
        .filter(route -> route.status() != Route.Status.UNAVAILABLE)
        .sorted(Comparator.comparing(Route::onWarp))
        .toList();
  }

  public static Optional<Measurement> warm(SeamState state, String routeName) {
    return state.sweep().flatMap(sweep -> sweep.of(routeName, Regime.WARM));
  }

  void addTo(Section.Builder page) {
    List<Route> routes = withRows(state);
    List<List<Prose>> rows = new ArrayList<>();
    Optional<Measurement> today = today(evaluation, state);
    rows.add(
        row(Prose.of("Baseline — today's code"), Optional.empty(), today, Prose.of("unchanged")));
    // A ratio never takes its figures from two sweeps, so the census's figure is in none.
    Optional<Measurement> baseline = warm(state, Route.TODAY);
    for (Route route : routes) {
      Optional<Measurement> measured =
          route.status() == Route.Status.PASSED ? warm(state, route.name()) : Optional.empty();
      rows.add(row(title(route), baseline, measured, evidence(route)));
    }
    if (routes.stream().noneMatch(Route::onWarp)) {
      rows.add(
          row(Prose.of("Warp"), baseline, Optional.empty(), Prose.of("no patch has been written")));
    }
    if (today.isPresent()) {
      page.caption(
          "One call {}{}.",
          warm(state, Route.TODAY).isEmpty() || state.sweep().orElseThrow().live()
              ? "inside the workload"
              : "in a warm process",
          state.prototypes().isEmpty() ? "" : ", with Warp's copies and synchronization");
    }
    page.add(
        Block.Table.of(
            "Solution | Time | vs baseline | Peak mem | vs baseline | Evidence", rows.stream()));
    neverApplied(page);
    kernels(page, routes);
    List<String> patches =
        routes.stream()
            .flatMap(route -> Stream.ofNullable(route.patch()))
            .map(Route.Patch::file)
            .toList();
    if (!patches.isEmpty()) {
      page.add(new Block.Patches(patches));
    }
  }

  private void neverApplied(Section.Builder page) {
    Prose routes =
        Prose.join(
            "; ",
            state.routes().stream()
                .filter(route -> route.status() == Route.Status.UNAVAILABLE)
                .map(
                    route -> Prose.of("{} is {}", Prose.code(route.name()), status(state, route))));
    if (!routes.isEmpty()) {
      page.bullet(Note.observed("Never applied", "{}.", routes));
    }
  }

  /** A formulation has the plain patch's kernels. */
  private void kernels(Section.Builder page, List<Route> routes) {
    List<String> files =
        routes.stream()
            .filter(
                route ->
                    route.onWarp()
                        && !SeamState.isFormulation(route)
                        && route.status() != Route.Status.FAILED)
            .flatMap(route -> Stream.ofNullable(route.patch()))
            .map(Route.Patch::file)
            .toList();
    List<String> source =
        state
            .last(Event.Hypothesized.class)
            .map(Event.Hypothesized::source)
            .orElse(List.of())
            .stream()
            .map(line -> Quoting.printable(line.replace("\t", "    ")))
            .toList();
    if (!files.isEmpty()) {
      page.add(new Block.Kernels(Quoting.oneLine(state.seam().location()), source, files));
    }
  }

  private static Prose title(Route route) {
    Prose name = Prose.code(route.name()).onlyIf(!route.name().equals(Route.WARP));
    return Prose.of(
        "{}{} — {}", route.onWarp() ? "Warp" : "Route", name.within(" {}"), route.title());
  }

  public static Prose status(SeamState state, Route route) {
    return switch (route.status()) {
      case WRITTEN ->
          Prose.of(
              state.compiled(route).isPresent() && route.audit() == null
                  ? "compiled for CUDA, never run"
                  : "written, not yet checked");
      case PASSED -> Prose.of("contract passed");
      case FAILED -> Prose.of("failed: {}", route.note());
      case UNAVAILABLE -> Prose.of("unavailable: {}", CompilerNotes.reason(route.note()));
      case WAIVED -> Prose.of("waived: {}", route.note());
    };
  }

  private Prose evidence(Route route) {
    return Prose.join(
        "; ",
        Stream.of(
            status(state, route),
            Optional.ofNullable(route.patch())
                .map(patch -> Prose.file(patch.file()))
                .orElse(Prose.EMPTY)));
  }

  private static List<Prose> row(
      Prose title, Optional<Measurement> baseline, Optional<Measurement> measured, Prose evidence) {
    Prose record =
        measured
            .map(
                each ->
                    Prose.of("; case {} in {}", Prose.code(each.name()), Prose.file(each.file())))
            .orElse(Prose.EMPTY);
    Prose device = measured.map(Ratios::gpu).orElse(Prose.EMPTY);
    return List.of(
        title,
        Cells.time(measured),
        Ratios.time(baseline, measured),
        Cells.memory(measured),
        Ratios.memory(baseline, measured),
        Prose.of("{}{}{}", evidence, device.within("; on {}"), record));
  }
}
