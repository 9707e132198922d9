package warpeval.report.seam;

import java.util.List;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Claim;
import warpeval.protocol.target.PatternMatch;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;
import warpeval.report.document.Section;

/** All that is known of one evaluated seam, in a report that is {@code complete} or not. */
public record SeamSection(Evaluation evaluation, SeamState state, boolean complete) {
  public Section section() {
    var page = new Section.Builder();
    page.paragraph(cause());
    page.paragraph(workload());
    criteria(page);
    new RouteTable(evaluation, state).addTo(page);
    state
        .sweep()
        .ifPresent(
            sweep -> {
              new RegimeTable(state, complete).addTo(page);
              new CallSizes(state).addTo(page);
              new OneTimeCosts(state, sweep).addTo(page);
              sweep.sizes().forEach(series -> new SizeTable(state, series).addTo(page));
            });
    new CeilingNotes(state).addTo(page);
    state.sweep().ifPresent(sweep -> new SpreadTable(state, sweep).addTo(page));
    new SeamNotes(evaluation, state).addTo(page);
    page.sources();
    return page.build(
        state.label(),
        Prose.of(
            "{} — {} ({})",
            state.label(),
            state.seam().symbol(),
            Prose.code(state.seam().location())));
  }

  private Prose cause() {
    PatternMatch match = state.seam().match();
    if (match == null) {
      return Prose.of(
          "{} {} it matches no pattern, and is in scope because it was named or found to be"
              + " costly.",
          Prose.strong("Cause."),
          Prose.label(Claim.Label.UNKNOWN));
    }
    Prose lines =
        Prose.join(
            "; ",
            match.lines().stream()
                .map(
                    line ->
                        Prose.of("{} at {}", Prose.code(line.quote()), Prose.code(line.place()))));
    return Prose.of(
        "{} {} class {}: {}.{}",
        Prose.strong("Cause."),
        Prose.label(Claim.Label.HYPOTHESIS),
        match.pattern().code(),
        match.what(),
        Prose.of(" {} {}.", Prose.label(Claim.Label.OBSERVED), lines).onlyIf(!lines.isEmpty()));
  }

  private Prose workload() {
    if (evaluation.census().isEmpty()) {
      return Note.unknown("Workload", "it has not run on this host.");
    }
    Capture capture = state.capture().orElse(null);
    if (capture == null || state.sweep().filter(Sweep::live).isPresent()) {
      return Note.observed("Workload", "the application's own calls, timed where they ran.");
    }
    return Note.observed(
        "Workload",
        "call{} {} of the application, captured and replayed with {}.{}",
        capture.calls().size() == 1 ? "" : "s",
        Prose.join(", ", capture.calls().stream().map(call -> call + 1)),
        Prose.code(capture.arguments()).or(Prose.of("no arguments")),
        Boolean.TRUE.equals(capture.forgets())
            ? " Its caches are put back between timed calls, since the application's calls missed"
                + " them."
            : "");
  }

  private void criteria(Section.Builder page) {
    List<Requirement> rules = evaluation.settings().requirements();
    if (rules.isEmpty()) {
      page.paragraph(
          Note.observed("Criteria", "the contract alone; no threshold was set on time or memory."));
    }
    for (Requirement rule : rules) {
      String topic = "Criterion " + rule.text();
      Prose verdicts =
          Prose.join(
              "; ",
              state.prototypes().stream()
                  .flatMap(
                      name ->
                          new WarpVersusBaseline(state, name, Regime.WARM)
                              .both((route, warp) -> verdict(rule, route, warp)).stream()));
      page.bullet(
          verdicts.isEmpty()
              ? Note.unknown(topic, "{}.", Prose.NOT_MEASURED)
              : Note.measured(topic, "{}.", verdicts));
    }
    state
        .removal()
        .ifPresent(
            removal ->
                page.bullet(
                    Note.measured(
                        "Aborted", "{}: {}; {}.", removal.title(), removal.fact(), removal.why())));
  }

  private static Prose verdict(Requirement rule, Measurement route, Measurement warp) {
    Prose figure =
        switch (rule.quantity()) {
          case TIME -> Prose.of("takes {} a call", Figure.time(warp));
          case MEMORY -> Prose.of("peaks at {}", Cells.memory(warp));
          case DEVICE_MEMORY ->
              Prose.of(
                  "peaks at {}{}",
                  Cells.device(warp),
                  warp.deviceBytes() == null ? ", which leaves out the CUDA context" : "");
          case SPEEDUP ->
              Prose.of(
                  "takes {} a call, and {} {}{}",
                  Figure.time(warp),
                  Cells.route(route),
                  Figure.time(route),
                  Ratios.place(route).within(" {}"));
        };
    String missed = rule.boundsTime() && warp.contended() ? "undecided on a shared GPU" : "fail";
    return rule.metBy(warp, route)
        .map(met -> Prose.of("{}: {} {}", met ? "pass" : missed, Cells.route(warp), figure))
        .orElse(Prose.EMPTY);
  }
}
