package warpeval.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.Binding;
import warpeval.protocol.Census;
import warpeval.protocol.Claim;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Figures;
import warpeval.protocol.Measurement;
import warpeval.protocol.PatternMatch;
import warpeval.protocol.Regime;
import warpeval.protocol.Seam;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Solution;
import warpeval.protocol.Sweep;

/** One seam's section: its cause, its solutions by scope, and its regimes. */
record SeamTables(Evaluation evaluation, SeamWork work) {
  /** Today's code as the driver measured it, or as the census did where no driver ran. */
  static Measurement today(Census census, SeamWork work) {
    return work.sweep()
        .flatMap(sweep -> sweep.of(Solution.BASELINE, Regime.WARM))
        .orElseGet(() -> census.stage(work.seam()).orElseThrow().perCall());
  }

  Report.SeamSection section() {
    Seam seam = work.seam();
    Optional<PatternMatch> match = Optional.ofNullable(seam.match());
    Claim cause =
        match
            .map(
                found ->
                    Claim.hypothesis(
                        "Cause", "class " + found.pattern().code() + ": " + found.what() + "."))
            .orElse(Claim.unknown("Cause", "the user named this seam, and it matches no pattern."));
    var findings = new SeamFindings(evaluation, work);
    return new Report.SeamSection(
        work.label(),
        seam.symbol(),
        seam.location(),
        cause,
        match.map(PatternMatch::lines).orElse(List.of()),
        workload(),
        solutions(),
        regimes(),
        findings.notes(),
        findings.objectives());
  }

  private Claim workload() {
    String calls =
        work.capture()
            .map(
                capture ->
                    "%s. Captured calls: %s. Arguments: %s."
                        .formatted(
                            work.fit().map(Binding::sizeText).orElse("the application's own sizes"),
                            capture.calls().stream()
                                .map(call -> String.valueOf(call + 1))
                                .collect(joining(", ")),
                            capture.arguments()))
            .orElse("the application's own calls, timed where they ran.");
    return Claim.observed("Workload", calls);
  }

  private List<Report.SolutionRow> solutions() {
    Measurement today = today(evaluation.census().orElseThrow(), work);
    List<Report.SolutionRow> rows = new ArrayList<>();
    rows.add(
        row("Baseline — today's code", Optional.empty(), Optional.of(today), "unchanged", null));
    for (Solution route : work.solutions()) {
      Optional<Measurement> measured =
          work.sweep().flatMap(sweep -> sweep.of(route.name(), Regime.WARM));
      String title = (route.onWarp() ? "Warp" : route.name()) + " — " + route.title();
      rows.add(
          row(
              title,
              Optional.of(today),
              measured,
              evidence(route, measured.isPresent()),
              route.patch()));
    }
    if (work.solution(Solution.WARP).isEmpty()) {
      rows.add(
          row("Warp", Optional.of(today), Optional.empty(), "no patch has been written", null));
    }
    return rows;
  }

  private String evidence(Solution route, boolean measured) {
    return switch (route.status()) {
      case WRITTEN ->
          work.last(Event.Compiled.class).isPresent() && route.onWarp()
              ? "compiled for CUDA, never run"
              : "written, not yet checked";
      case PASSED ->
          "contract passed"
              + (measured && route.onWarp()
                  ? ", copies and synchronization included, memory ratio of the host figures"
                  : "");
      case FAILED -> "failed: " + route.note();
      case UNAVAILABLE -> "unavailable: " + route.note();
      case WAIVED -> "waived: " + route.note();
    };
  }

  private static Report.SolutionRow row(
      String title,
      Optional<Measurement> today,
      Optional<Measurement> measured,
      String evidence,
      Solution.@Nullable Patch patch) {
    Cell time = Cell.time(measured);
    Cell memory = Cell.memory(measured);
    return new Report.SolutionRow(
        title,
        time,
        Cell.ratio(Cell.time(today), time, Figures::timeRatio),
        memory,
        Cell.ratio(Cell.memory(today), memory, Figures::memoryRatio),
        evidence,
        patch == null ? null : patch.file(),
        measured.map(Measurement::name).orElse(null),
        measured.map(Measurement::file).orElse(null));
  }

  private List<Report.RegimeRow> regimes() {
    return work.sweep().stream()
        .flatMap(
            sweep -> Stream.of(Regime.values()).flatMap(regime -> regime(sweep, regime).stream()))
        .toList();
  }

  private Optional<Report.RegimeRow> regime(Sweep sweep, Regime regime) {
    Optional<Measurement> warp = sweep.of(Solution.WARP, regime);
    // Without Warp there is no kernel cache, so a cold process is the one to compare with.
    Regime comparable = regime == Regime.CACHED ? Regime.COLD : regime;
    Optional<Measurement> fastest =
        work.baselines().stream()
            .flatMap(name -> sweep.of(name, comparable).stream())
            .min(Comparator.comparingDouble(Measurement::seconds));
    if (fastest.isEmpty() || (warp.isEmpty() && regime == Regime.CACHED)) {
      return Optional.empty();
    }
    String title =
        regime.title()
            + " (against "
            + Regime.variantOf(fastest.get().name()).replace(Solution.BASELINE, "today's code")
            + ")";
    return Optional.of(
        new Report.RegimeRow(
            title,
            Cell.time(fastest),
            Cell.time(warp),
            Cell.ratio(Cell.time(fastest), Cell.time(warp), Figures::timeRatio),
            Cell.memory(fastest),
            Cell.memory(warp),
            Cell.ratio(Cell.memory(fastest), Cell.memory(warp), Figures::memoryRatio)));
  }
}
