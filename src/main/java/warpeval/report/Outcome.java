package warpeval.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import warpeval.protocol.Census;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Figures;
import warpeval.protocol.Gap;
import warpeval.protocol.Measurement;
import warpeval.protocol.Regime;
import warpeval.protocol.Removal;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Solution;
import warpeval.protocol.Sweep;

/** The report's opening lines: what was approved, how the work ended, and the main figures. */
record Outcome(Evaluation evaluation) {
  private static final int MOST_SEAMS_SUMMARIZED = 3;

  String authorization() {
    Event.Approved approved = evaluation.last(Event.Approved.class).orElseThrow();
    String intent =
        evaluation
            .answer()
            .map(answer -> "intent " + answer.word() + " (" + answer.meaning() + ")")
            .or(
                () ->
                    evaluation
                        .intentQuestion()
                        .permission()
                        .map(fact -> "intent optional, as stated in " + fact.source().cite()))
            .orElse("intent not settled");
    String words =
        evaluation.all(Event.Approved.class).stream()
            .map(Event.Approved::words)
            .filter(said -> !said.isBlank())
            .map(said -> " In the user's words: " + quoted(said))
            .collect(joining());
    return "%s. Approved: stages 2 to 9 on %s.%s"
        .formatted(intent, Figures.count(approved.scope().seams().size(), "seam"), words);
  }

  private static String quoted(String words) {
    return "\"" + words.replace('"', '\'') + "\"";
  }

  String state() {
    if (evaluation.abort().isPresent()) {
      return "aborted";
    }
    if (evaluation.conclusion().filter(List::isEmpty).isEmpty()) {
      return "incomplete";
    }
    return aborted().isEmpty() ? "complete" : "aborted";
  }

  String detail() {
    if (state().equals("incomplete")) {
      return evaluation
          .missing()
          .map(gap -> gap.artifact().words() + " is missing for " + scope(gap))
          .orElse("the rest of the measured work is missing for the seams in scope");
    }
    return aborted().stream()
        .map(work -> work.removal().orElseThrow().title() + " for " + name(work))
        .limit(10)
        .collect(joining(", "));
  }

  /** The seams that the state speaks of: numbered ones, or the gated ones if none got that far. */
  private List<SeamWork> aborted() {
    List<SeamWork> seams =
        evaluation.selected().isEmpty() ? evaluation.seams() : evaluation.selected();
    return seams.stream()
        .filter(work -> work.removal().filter(Removal::aborts).isPresent())
        .toList();
  }

  private String scope(Gap gap) {
    Set<String> lacking =
        evaluation.conclusion().orElseThrow().stream()
            .filter(each -> each.artifact() == gap.artifact())
            .map(Gap::seam)
            .collect(Collectors.toSet());
    String names =
        evaluation.seams().stream()
            .filter(work -> lacking.contains(work.seam().id()))
            .map(Outcome::name)
            .collect(joining(", "));
    return names.isEmpty() ? "every seam in scope" : names;
  }

  static String name(SeamWork work) {
    return work.number() > 0 ? work.label() : work.seam().symbol();
  }

  List<String> summary() {
    List<String> sentences = new ArrayList<>(List.of(Report.FRAMING));
    evaluation.selected().stream()
        .limit(MOST_SEAMS_SUMMARIZED)
        .map(this::sentence)
        .forEach(sentences::add);
    if (evaluation.selected().isEmpty()) {
      sentences.add(
          evaluation
              .census()
              .map(
                  census ->
                      "Measured: the workload took "
                          + Figures.time(census.whole().seconds())
                          + ", and no seam went on to a prototype.")
              .orElse(
                  "Nothing has been measured: the seams below are hypotheses from reading the"
                      + " source."));
    }
    if (evaluation.selected().stream().noneMatch(SeamWork::measuredEndToEnd)) {
      sentences.add("Warp was not measured, so its speed and memory here are unknown.");
    }
    return sentences;
  }

  String sentence(SeamWork work) {
    Census census = evaluation.census().orElseThrow();
    List<String> figures = new ArrayList<>();
    figures.add(Figures.time(SeamTables.today(census, work).seconds()) + " in today's code");
    Optional<Measurement> strongest = work.sweep().flatMap(Sweep::strongest);
    strongest
        .filter(route -> !route.name().equals(Solution.BASELINE))
        .ifPresent(
            route ->
                figures.add(Figures.time(route.seconds()) + " in " + route.name() + " (no GPU)"));
    work.sweep()
        .flatMap(sweep -> sweep.of(Solution.WARP, Regime.WARM))
        .ifPresent(warp -> figures.add(Figures.time(warp.seconds()) + " in Warp"));
    return "Measured: %s (%s) is %s of the workload, and a warm call takes %s."
        .formatted(
            work.label(),
            work.seam().symbol(),
            Figures.percent(census.share(census.stage(work.seam()).orElseThrow())),
            String.join(", ", figures));
  }
}
