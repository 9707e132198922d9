package warpeval.report.sections;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.routes.Audit;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Claim;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** What the patches were checked against, and how they fared. It exists once any has run. */
record CorrectnessSection(List<SeamState> checked) {
  static Optional<Section> of(Evaluation evaluation) {
    List<SeamState> checked =
        evaluation.selected().stream()
            .filter(
                state ->
                    state
                        .contract()
                        .filter(
                            contract ->
                                contract.incumbent().wrong() > 0
                                    || state.routes().stream().anyMatch(Route::ran))
                        .isPresent())
            .toList();
    return checked.isEmpty()
        ? Optional.empty()
        : Optional.of(new CorrectnessSection(checked).section());
  }

  private Section section() {
    var page = new Section.Builder();
    page.paragraph(
        Note.observed("Oracle", "{}.", Cells.perSeam(checked, CorrectnessSection::oracle)));
    page.paragraph(
        Note.observed(
            "Tolerances fixed before observing candidate output",
            "yes. {}.",
            Cells.perSeam(
                checked, state -> Prose.of("{}", contract(state).item(Promise.VALUES).text()))));
    page.paragraph(
        field("Suite proven able to fail", Claim.Label.OBSERVED, CorrectnessSection::mutants));
    page.paragraph(field("Both sides", Claim.Label.MEASURED, CorrectnessSection::bothSides));
    for (SeamState state : checked) {
      page.bullet(incumbent(state));
      state.routes().forEach(route -> scores(state, route).ifPresent(page::bullet));
    }
    return page.build("correctness", Prose.of("Correctness"));
  }

  private Prose field(String topic, Claim.Label label, Function<SeamState, Prose> text) {
    Prose found = Cells.perSeam(checked, text);
    return found.isEmpty()
        ? Prose.of("{} {}.", Prose.strong(topic + ":"), Prose.NOT_MEASURED)
        : Note.of(topic, label, found.within("{}."));
  }

  private static Contract contract(SeamState state) {
    return state.contract().orElseThrow();
  }

  private static Prose oracle(SeamState state) {
    boolean independent = contract(state).reference() != Contract.Reference.INCUMBENT;
    return Prose.of(
        "{}{}",
        contract(state).oracle(),
        independent
            ? "; it scores today's code too"
            : "; a patch can be shown only to agree with it");
  }

  private static Prose mutants(SeamState state) {
    return Prose.join(
        "; ",
        state.routes().stream()
            .filter(Route::ran)
            .map(
                route ->
                    Prose.of(
                        "{} {}",
                        Prose.code(route.name()),
                        route.mutant() == null
                            ? "failed it unaltered"
                            : "fails it when " + route.mutant())));
  }

  /** One route speaks for a seam, or the same output would be counted once for each. */
  private static Prose bothSides(SeamState state) {
    Comparator<Route> weight =
        Comparator.comparing(Route::onWarp)
            .thenComparing(route -> route.status() == Route.Status.PASSED);
    return state.routes().stream()
        .filter(route -> route.ran() && route.audit() != null)
        .filter(route -> route.onWarp() || route.status() == Route.Status.PASSED)
        .reduce((earlier, later) -> weight.compare(later, earlier) >= 0 ? later : earlier)
        .map(
            route -> {
              Audit audit = requireNonNull(route.audit());
              Figure.Source source = Figure.Source.journal(audit.file());
              return Prose.of(
                  "{} outputs corrected, {} outputs regressed (by {})",
                  source.count("/corrected", audit.corrected()),
                  source.count("/regressed", audit.regressed()),
                  Prose.code(route.name()));
            })
        .orElse(Prose.EMPTY);
  }

  private static Prose incumbent(SeamState state) {
    String topic = state.label() + ", today's code";
    Contract.Incumbent scores = contract(state).incumbent();
    Figure.Source source = Figure.Source.journal(scores.file());
    Prose defects = Prose.join("; ", scores.defects().stream());
    Prose file = Prose.file(scores.file()).within(" {}");
    if (contract(state).reference() == Contract.Reference.INCUMBENT) {
      return Note.unknown(
          topic,
          "it is the reference, so nothing here shows that it is right.{}{}",
          defects.within(" It rejects these made-up inputs: {}."),
          file);
    }
    return Note.measured(
        topic,
        "{} {} outputs on the workload's own inputs {} with the oracle{}.{}{}",
        scores.wrong() == 0 ? "all" : Prose.of("{} of", source.count("/wrong", scores.wrong())),
        source.count("/outputs", scores.outputs()),
        scores.wrong() == 0 ? "agree" : "disagree",
        error(source, scores.maxError()),
        defects.within(
            " It rejects these adversarial inputs, or disagrees with the oracle on them: {}."),
        file);
  }

  private static Optional<Prose> scores(SeamState state, Route route) {
    String topic = state.label() + ", " + (route.onWarp() ? "Warp" : "route");
    if (route.status() == Route.Status.WRITTEN) {
      return Optional.of(
          Note.unknown(
              topic,
              "{} has not been checked, so nothing in this section speaks of it.",
              Prose.code(route.name())));
    }
    return Optional.ofNullable(route.audit())
        .map(
            audit -> {
              Figure.Source source = Figure.Source.journal(audit.file());
              return Note.measured(
                  topic,
                  "{} {} on {} cases with {} outputs{}{}.{}{}{} {}",
                  Prose.code(route.name()),
                  route.status() == Route.Status.FAILED ? "failed" : "passed",
                  source.count("/cases", audit.cases()),
                  source.count("/outputs", audit.outputs()),
                  Prose.of(
                          ", of which it corrected {} and regressed {}",
                          source.count("/corrected", audit.corrected()),
                          source.count("/regressed", audit.regressed()))
                      .onlyIf(audit.corrected() + audit.regressed() > 0),
                  error(source, audit.maxError()),
                  Prose.join("; ", audit.fallbacks().stream()).within(" Left to today's code: {}."),
                  Optional.ofNullable(audit.spreadCalls())
                      .filter(calls -> calls > 0)
                      .map(
                          calls ->
                              Prose.of(
                                  " Its whole run was checked in {} more calls.",
                                  source.count("/spread_calls", calls)))
                      .orElse(Prose.EMPTY)
                      .onlyIf(route.status() == Route.Status.PASSED),
                  Optional.ofNullable(audit.tests())
                      .map(tests -> " The target's tests: " + tests.text() + ".")
                      .orElse(""),
                  Prose.file(audit.file()));
            });
  }

  private static Prose error(Figure.Source source, double largest) {
    return largest > 0 && Double.isFinite(largest)
        ? Prose.of(" (largest error on real calls {})", source.error("/max_error", largest))
        : Prose.EMPTY;
  }
}
