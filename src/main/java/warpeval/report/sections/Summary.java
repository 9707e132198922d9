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
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamWork;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;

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
    Prose compared = answer("What was checked", new Compared(evaluation).line());
    Prose gaps = answer("What is unknown", gaps());
    Stream<Prose> limits =
        findings.size() < MOST_SENTENCES - 1 || compared.isEmpty()
            ? Stream.of(compared.within("{}."), gaps)
            : Stream.of(Prose.of("{}; {}", compared, gaps));
    return Stream.concat(findings.stream(), limits)
        .filter(sentence -> !sentence.isEmpty())
        .toList();
  }

  private Prose eachSeam(Function<SeamWork, Prose> clause) {
    boolean several = evaluation.selected().size() > 1;
    return Prose.join(
        "; ",
        evaluation.selected().stream()
            .limit(MOST_SEAMS)
            .map(
                work -> clause.apply(work).within(several ? "in " + work.label() + ", {}" : "{}")));
  }

  private Prose shares(Census census) {
    List<SeamWork> selected = evaluation.selected();
    Prose shares =
        Prose.join(
            " and ",
            selected.stream()
                .limit(MOST_SEAMS)
                .flatMap(
                    work ->
                        census
                            .stage(work.seam())
                            .map(stage -> share(census, stage, work))
                            .stream()));
    return Prose.of(
        "{} the workload takes {}{}{}{}.",
        Prose.strong("What is slow:"),
        Figure.time(census.whole()),
        CensusSection.window(evaluation).within(" for {}"),
        shares.within(", and spends {}").or(Prose.of(", and no seam has gone on to a prototype")),
        selected.size() > MOST_SEAMS ? ", with the other seams left to their sections" : "");
  }

  private Prose share(Census census, Census.Stage stage, SeamWork work) {
    // The sweep's call is another run than the census's, and may even outlast that whole workload.
    boolean swept =
        work.sweep().flatMap(sweep -> sweep.of(Solution.BASELINE, Regime.WARM)).isPresent();
    return Prose.of(
        "{} of it in {} ({}, {} a call{}" + (swept ? " in a separate run)" : ")"),
        CensusSection.share(census, stage),
        work.label(),
        Prose.code(work.seam().symbol()),
        Cells.time(SolutionTable.today(evaluation, work)),
        new CallSizes(work).leading());
  }

  /** The compiler and the built-in edits keep today's algorithm, which may run on a GPU already. */
  private String cause() {
    boolean sameAlgorithm =
        evaluation.selected().stream()
            .filter(work -> !routeGain(work).isEmpty())
            .flatMap(
                work ->
                    work
                        .sweep()
                        .flatMap(Sweep::strongest)
                        .flatMap(route -> work.solution(Regime.variantOf(route.name())))
                        .stream())
            .anyMatch(
                route ->
                    route.author() == Solution.Author.TOOL
                        || route.author() == Solution.Author.COMPILER);
    return sameAlgorithm
        ? "the route itself, not from Warp"
        : "the route's algorithm, not from a GPU";
  }

  private static Prose routeGain(SeamWork work) {
    Optional<Measurement> today =
        work.sweep().flatMap(sweep -> sweep.of(Solution.BASELINE, Regime.WARM));
    return work.sweep()
        .flatMap(Sweep::strongest)
        .flatMap(
            route ->
                today
                    .filter(first -> !Figures.isSame(first.seconds() / route.seconds()))
                    // A route that moves the work to a device is no gain of the algorithm alone.
                    .filter(first -> first.onDevice() || !route.onDevice())
                    .map(first -> Prose.of("{}{}", warmCall(first, route), wholeRun(work, route))))
        .orElse(Prose.EMPTY);
  }

  private static Prose wholeRun(SeamWork work, Measurement route) {
    Sweep sweep = work.sweep().orElseThrow();
    return sweep
        .of(Solution.BASELINE, Regime.WORKLOAD)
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
        Cells.variant(other),
        Figure.time(other),
        Ratios.compared(baseline, other, ""));
  }

  /** Of the compiler's further formulations only the fastest, since each has its row below. */
  private static Prose warp(SeamWork work) {
    Predicate<String> isFormulation =
        name -> work.solution(name).filter(SeamWork::isFormulation).isPresent();
    Optional<String> fastest =
        work.prototypes().stream()
            .filter(isFormulation)
            .flatMap(name -> new Matchup(work, name, Regime.WARM).warp().stream())
            .min(Comparator.comparingDouble(Measurement::seconds))
            .map(Measurement::name);
    return Prose.join(
        ", and ",
        Stream.concat(work.prototypes().stream().filter(isFormulation.negate()), fastest.stream())
            .map(name -> warp(work, name)));
  }

  private static Prose warp(SeamWork work, String name) {
    BiFunction<Regime, String, Prose> also =
        (regime, pattern) ->
            new Matchup(work, name, regime)
                .both((route, warp) -> Ratios.compared(route, warp, "with ").within(pattern))
                .orElse(Prose.EMPTY);
    Prose others =
        Prose.join(
            " and ",
            Stream.of(
                also.apply(Regime.COLD, "a one-shot cold process is {}"),
                also.apply(Regime.WORKLOAD, "the whole workload is {}")));
    return new Matchup(work, name, Regime.WARM)
        .both(Summary::warmCall)
        .map(call -> Prose.of("{}{}", call, others.within(", while {}")))
        .orElse(Prose.EMPTY);
  }

  private Prose gaps() {
    List<SeamWork> selected = evaluation.selected();
    List<SeamWork> lacking =
        selected.stream()
            .filter(
                work ->
                    work.prototypes().stream()
                        .allMatch(name -> new Matchup(work, name, Regime.WARM).warp().isEmpty()))
            .toList();
    Prose warp =
        lacking.size() == selected.size()
            ? Prose.of("Warp was not measured, so its speed and memory here are unknown")
            : names(lacking.stream()).within("Warp was not measured for {}");
    Prose leftOut =
        names(
                selected.stream()
                    .filter(
                        work ->
                            work.sweep()
                                .filter(sweep -> sweep.live() || !sweep.unmeasured().isEmpty())
                                .isPresent()))
            .within("some cases of {} were not measured");
    Prose defects =
        names(
                selected.stream()
                    .filter(
                        work ->
                            work.contract()
                                .filter(contract -> contract.incumbent().wrong() > 0)
                                .isPresent()))
            .within("in {}, today's code disagrees with the oracle on the workload's own inputs");
    Prose uncompiled =
        names(
                selected.stream()
                    .filter(work -> !lacking.contains(work) && !work.servedByRecipe())
                    .filter(work -> new CompilerNotes(work).lacksCompiledBaseline()))
            .within("in {}, a CPU compiler's share of any difference is unknown");
    Prose wrongSizes =
        names(
                selected.stream()
                    .filter(work -> work.sweep().filter(Sweep::holdsWrongResults).isPresent()))
            .within("in {}, a variant's results are wrong at some other sizes");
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

  private static Prose names(Stream<SeamWork> seams) {
    return Prose.join(", ", seams.map(SeamWork::label));
  }
}
