package warpeval.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.protocol.Ceiling;
import warpeval.protocol.Claim;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Figures;
import warpeval.protocol.Floor;
import warpeval.protocol.Measurement;
import warpeval.protocol.Metric;
import warpeval.protocol.Objective;
import warpeval.protocol.Regime;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Solution;
import warpeval.protocol.Sweep;
import warpeval.report.Report.Note;

/** What is known of one seam beyond its tables, each statement with its kind and its files. */
record SeamFindings(Evaluation evaluation, SeamWork work) {
  List<Note> notes() {
    List<Note> notes = new ArrayList<>();
    work.last(Event.FloorSettled.class).map(this::ceiling).ifPresent(notes::add);
    work.last(Event.Hypothesized.class)
        .ifPresent(event -> event.claims().forEach(claim -> notes.add(Note.of(claim))));
    work.last(Event.ContractFrozen.class)
        .ifPresent(
            frozen ->
                notes.add(
                    Note.of(
                        Claim.observed(
                            "Contract",
                            "%s; %s; %s. Order: %s."
                                .formatted(
                                    frozen.contract().item("values").text(),
                                    frozen.contract().item("ownership").text(),
                                    frozen.contract().item("kept structures").text(),
                                    frozen.contract().item("order and ties").text())),
                        frozen.file())));
    work.sweep().ifPresent(sweep -> notes.addAll(measured(sweep)));
    work.last(Event.Compiled.class)
        .ifPresent(
            compiled ->
                notes.add(
                    Note.of(
                        Claim.observed(
                            "CUDA build",
                            "the Warp patch compiles to PTX for sm_%d (%s)."
                                .formatted(
                                    compiled.architecture(),
                                    Figures.count(compiled.kernels(), "kernel"))),
                        compiled.file())));
    costs().ifPresent(claim -> notes.add(Note.of(claim)));
    work.removal()
        .ifPresent(
            removal ->
                notes.add(
                    Note.of(
                        Claim.measured(
                            "Aborted",
                            removal.title()
                                + ": "
                                + removal.fact()
                                + "; "
                                + removal.why()
                                + "."))));
    evaluation.conclusion().orElse(List.of()).stream()
        .filter(gap -> gap.seam().equals(work.seam().id()))
        .forEach(
            gap ->
                notes.add(
                    Note.of(
                        Claim.unknown(
                            "Gap",
                            gap.artifact().words() + " is missing: " + gap.detail() + "."))));
    return notes;
  }

  private Note ceiling(Event.FloorSettled settled) {
    Floor floor = settled.floor();
    if (floor == null) {
      return Note.of(
          Claim.unknown(
              "Ceiling",
              "not available, since "
                  + settled.problem()
                  + ". The share above is the seam's inclusive time, and Gate F stays open."));
    }
    Ceiling ceiling = floor.ceiling();
    String arithmetic =
        Stream.of(Metric.values())
            .filter(metric -> ceiling.of(metric).isPresent())
            .map(ceiling::arithmetic)
            .collect(joining(", "));
    return Note.of(
        Claim.measured(
            "Ceiling",
            "the whole workload as it is, over the same with this seam stubbed: "
                + arithmetic
                + ". Each is one run"
                + (floor.whole().equals(evaluation.census().orElseThrow().whole())
                    ? "."
                    : ", and the first is a second, faster timing than the census's.")),
        floor.whole().file(),
        floor.stubbed().file());
  }

  private List<Note> measured(Sweep sweep) {
    Optional<Measurement> warp = sweep.of(Solution.WARP, Regime.WARM);
    List<Claim> claims = new ArrayList<>();
    sweep
        .strongest()
        .ifPresent(
            strongest ->
                warp.ifPresent(
                    ours -> {
                      claims.add(
                          Claim.measured(
                              "Warp against the fastest correct route without it",
                              "%s than %s in a warm call%s."
                                  .formatted(
                                      Figures.timeRatio(strongest.seconds(), ours.seconds()),
                                      strongest.name(),
                                      ours.overlaps(strongest) ? ", and their samples overlap" : "")
                                  .replaceFirst("^same than", "the same as")));
                      evaluation
                          .settings()
                          .requirements()
                          .forEach(
                              rule ->
                                  rule.metBy(ours, strongest)
                                      .ifPresent(
                                          met ->
                                              claims.add(
                                                  Claim.measured(
                                                      "Criterion " + rule.text(),
                                                      (met ? "pass" : "fail")
                                                          + ": "
                                                          + rule.figure(ours, strongest)
                                                          + "."))));
                    }));
    listed(
            sweep,
            "Warm samples",
            each -> each.nullRatio() != null,
            each ->
                "%s to %s (%d)"
                    .formatted(
                        Figures.time(Collections.min(each.samples())),
                        Figures.time(Collections.max(each.samples())),
                        each.samples().size()))
        .ifPresent(claims::add);
    listed(
            sweep,
            "One-time costs, as import and first call",
            each -> !each.phases().isEmpty(),
            each ->
                Figures.time(each.phases().getOrDefault("import", 0.0))
                    + " and "
                    + Figures.time(each.phases().getOrDefault("first_call", 0.0)))
        .ifPresent(claims::add);
    listed(
            sweep,
            "Null test, as the time for four times the work",
            each -> each.nullRatio() != null,
            each -> Figures.number(requireNonNull(each.nullRatio())) + " times")
        .ifPresent(claims::add);
    return claims.stream()
        .map(claim -> Note.of(claim, sweep.measurements().get(0).file()))
        .toList();
  }

  private static Optional<Claim> listed(
      Sweep sweep,
      String topic,
      Predicate<Measurement> wanted,
      Function<Measurement, String> figure) {
    String text =
        sweep.measurements().stream()
            .filter(wanted)
            .map(each -> each.name() + " " + figure.apply(each))
            .collect(joining("; "));
    return Optional.of(Claim.measured(topic, text + ".")).filter(claim -> !text.isEmpty());
  }

  private Optional<Solution.Patch> warpPatch() {
    return work.solution(Solution.WARP).map(Solution::patch);
  }

  private Optional<Claim> costs() {
    return warpPatch()
        .map(
            patch ->
                Claim.observed(
                    "Costs of the Warp patch",
                    "%d added lines; a dependency on warp-lang, %s; an NVIDIA GPU, compilation at run time and a writable kernel cache. It is off unless %s is set, and falls back to today's code without CUDA."
                        .formatted(
                            patch.addedLines(),
                            patch.addsExtra()
                                ? "declared as the extra named warp"
                                : "which the patch does not declare",
                            patch.enable())));
  }

  /** Anything but time and memory counts as a benefit only where the user named it. */
  Map<String, List<Note>> objectives() {
    Map<String, List<Note>> sections = new TreeMap<>();
    for (Objective objective : evaluation.settings().unmeasurableObjectives()) {
      List<Note> facts = new ArrayList<>();
      for (Solution route : work.solutions()) {
        Optional.ofNullable(route.patch())
            .ifPresent(
                patch ->
                    facts.add(
                        Note.of(
                            Claim.observed(route.name(), observation(objective, route, patch)),
                            patch.file())));
      }
      sections.put(
          objective.word(),
          facts.isEmpty()
              ? List.of(Note.of(Claim.unknown("Patches", "none has been written to observe.")))
              : facts);
    }
    return sections;
  }

  private static String observation(Objective objective, Solution route, Solution.Patch patch) {
    return switch (objective) {
      case AUTODIFF ->
          route.onWarp()
              ? "its kernels are built without adjoints, and it takes and returns host arrays."
              : "it computes no gradients.";
      case PACKAGING ->
          route.onWarp()
              ? "it needs warp-lang, imported only when switched on."
              : "it needs NumPy, and no other package that the target lacks.";
      default -> "it adds " + patch.addedLines() + " lines, and removes none.";
    };
  }
}
