package warpeval.engine.stages;

import java.util.List;
import java.util.stream.Stream;
import warpeval.engine.routes.BuiltInRoutes;
import warpeval.engine.routes.Ladder;
import warpeval.engine.routes.OutsidePatches;
import warpeval.engine.routes.Submissions;
import warpeval.engine.sweep.Sweeper;
import warpeval.engine.work.Recorder;
import warpeval.io.UserError;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.target.Seam;
import warpeval.solutions.GenericRoute;
import warpeval.solutions.Recipe;
import warpeval.solutions.Recipes;

/** Stage 5: every route without Warp ends measured, failed, unavailable or waived. */
public record Stage5Baselines(
    Recorder recorder,
    BuiltInRoutes builtIn,
    OutsidePatches outside,
    Ladder ladder,
    Sweeper sweeper,
    Seam seam) {
  void run() {
    builtIn.routes(false).forEach(ladder::climb);
    outside.routes().forEach(ladder::climb);
    boolean owed = recorder.on(seam).owesBaseline() && !waived();
    while (owed && outside.askAuthor()) {
      outside.routes().forEach(ladder::climb);
      owed = recorder.on(seam).owesBaseline();
    }
    // Today's code alone is not worth a sweep that the missing patch would repeat.
    if (!recorder.on(seam).baselinesMeasured()
        && (!owed || recorder.on(seam).baselines().size() > 1)) {
      sweeper.measure(5, recorder.on(seam).baselines());
    }
    if (owed) {
      throw outside.lacking();
    }
    if (recorder.on(seam).owesBaseline()) {
      // The patch that had paid it has failed at another size.
      run();
    }
  }

  private boolean waived() {
    String name = Submissions.freeName(recorder.on(seam), Submissions.DEFAULT_BASELINE);
    return ladder.waived(
        Solution.named(name, "a better algorithm from an outside author", Solution.Author.PERSON),
        Solution.BASELINE);
  }

  public static List<String> builtInRoutes(Recipes recipes) {
    return Stream.of(
            recipes.baselineRoutes().stream().map(Recipe.Route::name),
            Stream.of(BackEnd.NUMBA, BackEnd.NUMPY).map(BackEnd::route),
            Stream.of(GenericRoute.values()).map(GenericRoute::word))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  public static void requireWaivable(Evaluation evaluation, Recipes recipes, String route) {
    List<String> names =
        Stream.concat(builtInRoutes(recipes).stream(), Stream.of(Solution.BASELINE)).toList();
    if (!names.contains(route)) {
      throw new UserError(
          route
              + " is not a route that can be waived. Those are "
              + String.join(", ", names)
              + ".");
    }
    if (!route.equals(Solution.BASELINE)
        && evaluation.selected().stream()
            .anyMatch(
                seam -> seam.sweep().flatMap(sweep -> sweep.of(route, Regime.WARM)).isPresent())) {
      throw new UserError(route + " has been measured, and a measured route keeps its row.");
    }
  }
}
