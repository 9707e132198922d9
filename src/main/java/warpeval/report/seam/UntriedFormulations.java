package warpeval.report.seam;

import static java.util.stream.Collectors.joining;

import java.util.List;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.state.SeamState;

/** What a seam's Warp rows leave open. It names no formulation that was measured. */
public record UntriedFormulations(SeamState state) {
  public String text() {
    String untried = state.contract().orElseThrow().limits().untried();
    List<BackEnd> offered = state.lowering().map(Lowering::formulations).orElse(List.of());
    String unmeasured =
        offered.stream()
            .filter(each -> !isMeasured(each))
            .map(BackEnd::technique)
            .collect(joining(" or "));
    // A recipe's list may name what the compiler has tried on today's algorithm.
    return (state.servedByRecipe() && !offered.isEmpty() ? "for the recipe's algorithm, " : "")
        + untried
        + (unmeasured.isEmpty()
            ? ""
            : "; nor was the compiler's formulation with " + unmeasured + " measured");
  }

  private boolean isMeasured(BackEnd formulation) {
    return state.sweep().flatMap(sweep -> sweep.of(formulation.route(), Regime.WARM)).isPresent();
  }
}
