package warpeval.report.sections;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Cells;
import warpeval.report.document.Prose;

/** How the work ended, as the report's state line says it. */
public record Outcome(Evaluation evaluation) {
  private static final int MOST_NAMED = 10;

  public String state() {
    if (evaluation.abort().isPresent()) {
      return "aborted";
    }
    if (evaluation.conclusion().filter(List::isEmpty).isEmpty()) {
      return "incomplete";
    }
    return aborted().isEmpty() ? "complete" : "aborted";
  }

  public List<String> summary() {
    return new Summary(evaluation).sentences().stream().map(Prose::plain).toList();
  }

  Prose detail() {
    if (state().equals("incomplete")) {
      return evaluation
          .missing()
          .map(gap -> Prose.of("{} is missing for {}", gap.artifact().words(), scope(gap)))
          .orElse(
              Prose.of(
                  evaluation.authorization().isEmpty()
                      ? "an approval is missing for the scope as it now stands"
                      : "the rest of the measured work is missing for the seams in scope"));
    }
    return Prose.join(", ", aborted().stream().limit(MOST_NAMED).map(Outcome::ending));
  }

  private static Prose ending(SeamState seamState) {
    Removal removal = seamState.removal().orElseThrow();
    return Prose.of(
        "{} for {}{}",
        removal.title(),
        Cells.seam(seamState),
        removal.kind() == Removal.Kind.CRITERION ? " (a required criterion failed)" : "");
  }

  /** The seams that the state speaks of: numbered ones, or the gated ones if none got that far. */
  private List<SeamState> aborted() {
    List<SeamState> seams =
        evaluation.selected().isEmpty() ? evaluation.seams() : evaluation.selected();
    return seams.stream()
        .filter(seamState -> seamState.removal().filter(Removal::aborts).isPresent())
        .toList();
  }

  private Prose scope(Gap gap) {
    Set<String> lacking =
        evaluation.conclusion().orElseThrow().stream()
            .filter(each -> each.artifact() == gap.artifact())
            .map(Gap::seam)
            .collect(Collectors.toSet());
    return Prose.join(
            ", ",
            evaluation.seams().stream()
                .filter(seamState -> lacking.contains(seamState.seam().id()))
                .map(Cells::seam))
        .or(Prose.of("every seam in scope"));
  }
}
