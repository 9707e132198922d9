package warpeval.report.sections;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Cells;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;
import warpeval.report.seam.UntriedFormulations;

/** What bounds the report's numbers. */
record Caveats(Evaluation evaluation) {
  private static final int MOST_PATHS = 10;

  Section section() {
    var page = new Section.Builder();
    page.bullet(provenance());
    page.bullet(
        Note.observed(
            "State variable",
            "{}. Its range in production: {}.",
            perContract(this::sizes),
            stated(FactKey.SIZE)));
    page.bullet(
        Note.unknown(
            "Unmeasured route",
            "{}. One formulation does not speak for Warp.",
            perContract(
                state ->
                    Prose.of(
                        "without Warp, {}; with Warp, {}",
                        limits(state).unmeasured(),
                        new UntriedFormulations(state).text()))));
    page.bullet(hostAndBudget());
    new Conditions(evaluation).notes().forEach(page::bullet);
    page.bullet(
        Note.observed(
            "Numerics", "{}.", perContract(state -> Prose.of("{}", limits(state).numerics()))));
    page.bullet(
        Note.unknown(
            "Untested",
            "concurrent callers, other devices, and side effects or settings that lie deeper than a"
                + " seam's arguments and globals.{}",
            part(Plan.Part.CHECK).isEmpty() ? " No --check judged the workload's outcome." : ""));
    page.bullet(discarded());
    List<String> changed =
        evaluation.all(Event.TargetChanged.class).stream()
            .flatMap(event -> event.paths().stream())
            .distinct()
            .toList();
    if (!changed.isEmpty()) {
      page.bullet(
          Note.observed(
              "The target changed",
              "{}{} changed while a command of the user's ran: either it wrote there, or something"
                  + " else did. Later runs may have read other data.",
              Prose.codes(changed.stream().limit(MOST_PATHS)),
              changed.size() > MOST_PATHS
                  ? " and " + (changed.size() - MOST_PATHS) + " more"
                  : ""));
    }
    return page.build("caveats", Prose.of("Caveats that bound these numbers"));
  }

  private Optional<String> part(Plan.Part part) {
    return evaluation.settings().plan().get(part);
  }

  private Prose command(Plan.Part part, String pattern) {
    return Prose.code(part(part).orElse("")).within(pattern);
  }

  private Prose provenance() {
    if (part(Plan.Part.WORKLOAD).isEmpty()) {
      return Note.unknown("Workload provenance", "{}.", Prose.missing("no representative data"));
    }
    return Note.observed(
        "Workload provenance",
        "the user's command {}, run in a scratch copy{}{}{}.{} Whether it stands for production:"
            + " {}.",
        command(Plan.Part.WORKLOAD, "{}"),
        command(Plan.Part.BUILD, ", after the build step {}"),
        command(Plan.Part.CHECK, ", and judged by {}"),
        command(Plan.Part.TESTS, "; the target's tests are {}"),
        CensusSection.window(evaluation)
            .within(
                " Each run was stopped after {}, so shares and whole-workload figures are of that"
                    + " part alone, and no --check judged it."),
        stated(FactKey.PROVENANCE));
  }

  private Prose sizes(SeamState state) {
    Prose axes =
        Prose.join(
            " and ",
            state.sweep().stream().flatMap(sweep -> sweep.sizes().stream()).map(SizeSeries::axis));
    return Prose.of(
        "{}; {}",
        state.contract().orElseThrow().item(Promise.COST_DRIVER).text(),
        axes.within("other sizes ({}) are resized inputs, which the application never passed")
            .or(Prose.of("no other size was measured")));
  }

  private Prose hostAndBudget() {
    return Note.observed(
        "Host and budget",
        "{}, with no control of other load; {}.",
        part(Plan.Part.RUNNER)
            .filter(runner -> !runner.equals("local"))
            .map(runner -> "jobs ran through " + runner + ", each sweep on one host")
            .orElse("one host"),
        part(Plan.Part.BUDGET)
            .map(
                seconds ->
                    "the time budget was "
                        + seconds
                        + " seconds, and what did not fit reads not measured")
            .orElse(
                "no time budget was set, so the baselines were measured within about twelve runs of"
                    + " the workload, and --budget allows more"));
  }

  private Prose stated(FactKey key) {
    return evaluation.candidates().stream()
        .flatMap(seam -> evaluation.facts().stated(seam).settled(key).stream())
        .findFirst()
        .map(fact -> Prose.quoted(fact.value()).within("{}, as stated"))
        .orElse(Prose.of("not stated"));
  }

  private static Contract.Limits limits(SeamState state) {
    return state.contract().orElseThrow().limits();
  }

  private Prose perContract(Function<SeamState, Prose> text) {
    return Cells.perSeam(
            evaluation.selected().stream().filter(state -> state.contract().isPresent()).toList(),
            text)
        .or(Prose.of("n/a, since no seam has a contract"));
  }

  private Prose discarded() {
    Stream<Sweep> sweeps = evaluation.all(Event.Measured.class).stream().map(Event.Measured::sweep);
    Stream<Prose> cases =
        sweeps
            .flatMap(sweep -> new TreeMap<>(sweep.discarded()).entrySet().stream())
            .distinct()
            .map(entry -> Prose.of("{}, since {}", Prose.code(entry.getKey()), entry.getValue()));
    Stream<Prose> moves =
        evaluation.last(Event.Moved.class).stream()
            .map(
                moved ->
                    Prose.of(
                        "all that was measured before the evaluation moved to another host on {},"
                            + " whose records are kept and are in no figure here",
                        moved.date()));
    return Note.observed(
        "Measurements discarded, and why",
        "{}.",
        Prose.join("; ", Stream.concat(cases, moves))
            .or(Prose.of("none but the warm-up of each warm case")));
  }
}
