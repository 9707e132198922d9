package warpeval.report.sections;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;
import warpeval.report.seam.CallSizes;
import warpeval.report.seam.CompilerNotes;
import warpeval.report.seam.RouteTable;
import warpeval.report.seam.WarpVersusBaseline;

/**
 * At most five sentences, as the format wants: the framing, what is slow, the gain without Warp,
 * Warp, what was checked, and what is unknown.
 */
record Summary(Evaluation evaluation) {
  static final int MOST_SEAMS = 3;
  static final int UP_TO_THE_SHARES = 2;
  private static final int MOST_SENTENCES = 5;

  List<Prose> sentences() {
    List<Prose> findings =
        Stream.of(
                Prose.of(Report.FRAMING),
                evaluation
                    .census()
                    .map(this::shares)
                    .orElse(
                        Prose.of(
                            "Nothing has been measured{}: the seams below are hypotheses from"
                                + " reading the source.",
                            evaluation.all(Event.Moved.class).isEmpty() ? "" : " on this host")),
                answer(
                    "Measured without Warp",
                    eachSeam(Summary::routeGain)
                        .within("{}; that gain comes from " + cause() + ".")),
                answer("Measured with Warp", eachSeam(Summary::warp).within("{}.")))
            .filter(sentence -> !sentence.isEmpty())
            .toList();
    Prose compared = answer("What was checked", new CheckCoverage(evaluation).line());
    Prose gaps = answer("What is unknown", gaps());
    Stream<Prose> limits =
        findings.size() < MOST_SENTENCES - 1 || compared.isEmpty()
            ? Stream.of(compared.within("{}."), gaps)
            : Stream.of(Prose.of("{}; {}", compared, gaps));
    return Stream.concat(findings.stream(), limits)
        .filter(sentence -> !sentence.isEmpty())
        .toList();
  }

  private Prose eachSeam(Function<SeamState, Prose> clause) {
    boolean several = evaluation.selected().size() > 1;
    return Prose.join(
        "; ",
        evaluation.selected().stream()
            .limit(MOST_SEAMS)
            .map(
                state ->
                    clause.apply(state).within(several ? "in " + state.label() + ", {}" : "{}")));
  }

  private Prose shares(Census census) {
    List<SeamState> selected = evaluation.selected();
    Prose shares =
        Prose.join(
            " and ",
            selected.stream()
                .limit(MOST_SEAMS)
                .flatMap(
                    state ->
                        census
                            .stage(state.seam())
                            .map(stage -> share(census, stage, state))
                            .stream()));
    return Prose.of(
        "{} the workload takes {}{} when profiled{}{}.",
        Prose.strong("What is slow:"),
        Figure.time(census.whole()),
        CensusSection.window(evaluation).within(" for {}"),
        shares.within(", and spends {}").or(Prose.of(", and no seam has gone on to a prototype")),
        selected.size() > MOST_SEAMS ? ", with the other seams left to their sections" : "");
  }

  private Prose share(Census census, Census.Stage stage, SeamState state) {
    // The sweep's call is another run than the census's, and may even outlast that whole workload.
    boolean swept = state.sweep().flatMap(sweep -> sweep.of(Route.TODAY, Regime.WARM)).isPresent();
    return Prose.of(
        "{} of it in {} ({}, {} a call{}" + (swept ? " in a separate run)" : ")"),
        CensusSection.share(census, stage),
        state.label(),
        Prose.code(state.seam().symbol()),
        Cells.time(RouteTable.today(evaluation, state)),
        new CallSizes(state).leading());
  }

  /** The compiler and the built-in edits keep today's algorithm, which may run on a GPU already. */
  private String cause() {
    boolean sameAlgorithm =
        evaluation.selected().stream()
            .filter(state -> !routeGain(state).isEmpty())
            .flatMap(
                state ->
                    state
                        .sweep()
                        .flatMap(Sweep::strongest)
                        .flatMap(route -> state.route(Regime.routeOf(route.name())))
                        .stream())
            .anyMatch(
                route ->
                    route.author() == Route.Author.TOOL || route.author() == Route.Author.COMPILER);
    return sameAlgorithm
        ? "the route itself, not from Warp"
        : "the route's algorithm, not from a GPU";
  }

  private static Prose routeGain(SeamState state) {
    Optional<Measurement> today =
        state.sweep().flatMap(sweep -> sweep.of(Route.TODAY, Regime.WARM));
    return state
        .sweep()
        .flatMap(Sweep::strongest)
        .flatMap(
            route ->
                today
                    .filter(first -> !Figures.isSame(first.seconds() / route.seconds()))
                    // A route that moves the work to a device is no gain of the algorithm alone.
                    .filter(first -> first.onDevice() || !route.onDevice())
                    .map(first -> Prose.of("{}{}", warmCall(first, route), wholeRun(state, route))))
        .orElse(Prose.EMPTY);
  }

  private static Prose wholeRun(SeamState state, Measurement route) {
    Sweep sweep = state.sweep().orElseThrow();
    return sweep
        .of(Route.TODAY, Regime.WORKLOAD)
        .flatMap(
            today ->
                sweep
                    .of(route.name(), Regime.WORKLOAD)
                    .map(run -> Ratios.compared(today, run, "with ")))
        .orElse(Prose.EMPTY)
        .within(", and the whole workload is {}");
  }

  private static Prose warmCall(Measurement baseline, Measurement other) {
    return Prose.of(
        "{} takes {} a call, {}",
        Cells.route(other),
        Figure.time(other),
        Ratios.compared(baseline, other, ""));
  }

  /** Of the compiler's further formulations only the fastest, since each has its row below. */
  private static Prose warp(SeamState state) {
    Predicate<String> isFormulation =
        name -> state.route(name).filter(SeamState::isFormulation).isPresent();
    Optional<String> fastest =
        state.prototypes().stream()
            .filter(isFormulation)
            .flatMap(name -> new WarpVersusBaseline(state, name, Regime.WARM).warp().stream())
            .min(Comparator.comparingDouble(Measurement::seconds))
            .map(Measurement::name);
    return Prose.join(
        ", and ",
        Stream.concat(state.prototypes().stream().filter(isFormulation.negate()), fastest.stream())
            .map(name -> warp(state, name)));
  }

  private static Prose warp(SeamState state, String name) {
    BiFunction<Regime, String, Prose> also =
        (regime, pattern) ->
            new WarpVersusBaseline(state, name, regime)
                .both((route, warp) -> Ratios.compared(route, warp, "with ").within(pattern))
                .orElse(Prose.EMPTY);
    Prose others =
        Prose.join(
            " and ",
            Stream.of(
                also.apply(Regime.COLD, "a one-shot cold process is {}"),
                also.apply(Regime.WORKLOAD, "the whole workload is {}")));
    return new WarpVersusBaseline(state, name, Regime.WARM)
        .both(Summary::warmCall)
        .map(call -> Prose.of("{}{}", call, others.within(", while {}")))
        .orElse(Prose.EMPTY);
  }

  private Prose gaps() {
    List<SeamState> selected = evaluation.selected();
    List<SeamState> lacking =
        selected.stream()
            .filter(
                state ->
                    state.prototypes().stream()
                        .allMatch(
                            name ->
                                new WarpVersusBaseline(state, name, Regime.WARM).warp().isEmpty()))
            .toList();
    Prose warp =
        lacking.size() == selected.size()
            ? Prose.of("Warp was not measured, so its speed and memory here are unknown")
            : names(lacking.stream()).within("Warp was not measured for {}");
    Prose leftOut =
        names(
                selected.stream()
                    .filter(
                        state ->
                            state
                                .sweep()
                                .filter(sweep -> sweep.live() || !sweep.unmeasured().isEmpty())
                                .isPresent()))
            .within("some cases of {} were not measured");
    Prose defects =
        names(
                selected.stream()
                    .filter(
                        state ->
                            state
                                .contract()
                                .filter(contract -> contract.incumbent().wrong() > 0)
                                .isPresent()))
            .within("in {}, today's code disagrees with the oracle on the workload's own inputs");
    Prose uncompiled =
        names(
                selected.stream()
                    .filter(state -> !lacking.contains(state) && !state.servedByRecipe())
                    .filter(state -> new CompilerNotes(state).lacksCompiledBaseline()))
            .within("in {}, a CPU compiler's share of any difference is unknown");
    Prose wrongSizes =
        names(
                selected.stream()
                    .filter(state -> state.sweep().filter(Sweep::holdsWrongResults).isPresent()))
            .within("in {}, a route's results are wrong at some other sizes");
    Prose contended =
        Prose.of("figures marked {} were taken while something else used the GPU", Prose.CONTENDED)
            .onlyIf(new Conditions(evaluation).anyContended());
    return Prose.join("; ", Stream.of(warp, contended, uncompiled, leftOut, defects, wrongSizes))
        .or(Prose.of("other hosts, other workloads, and what the caveats below list"))
        .within("{}.");
  }

  private static Prose answer(String question, Prose text) {
    return Prose.of("{} {}", Prose.strong(question + ":"), text).onlyIf(!text.isEmpty());
  }

  private static Prose names(Stream<SeamState> seams) {
    return Prose.join(", ", seams.map(SeamState::label));
  }
}
