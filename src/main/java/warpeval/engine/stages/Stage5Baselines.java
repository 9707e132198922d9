package warpeval.engine.stages;

import java.util.List;
import java.util.stream.Stream;
import warpeval.engine.authors.OutsidePatches;
import warpeval.engine.authors.PatchIntake;
import warpeval.engine.checks.RouteSettler;
import warpeval.engine.routes.BuiltInRoutes;
import warpeval.engine.routes.SwitchRoute;
import warpeval.engine.sweep.Sweeper;
import warpeval.engine.work.Recorder;
import warpeval.io.UserError;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;

/** Stage 5: every route without Warp ends measured, failed, unavailable or waived. */
public record Stage5Baselines(
    Recorder recorder,
    BuiltInRoutes builtIn,
    OutsidePatches outside,
    RouteSettler settler,
    Sweeper sweeper,
    Seam seam) {
  void run() {
    builtIn.routes(false).forEach(settler::settle);
    outside.routes().forEach(settler::settle);
    boolean owed = recorder.on(seam).owesOutsideBaseline() && !waived();
    while (owed && outside.askAuthor()) {
      outside.routes().forEach(settler::settle);
      owed = recorder.on(seam).owesOutsideBaseline();
    }
    // Today's code alone is not worth a sweep that the missing patch would repeat.
    if (!recorder.on(seam).baselinesMeasured()
        && (!owed || recorder.on(seam).baselines().size() > 1)) {
      sweeper.measure(5, recorder.on(seam).baselines());
    }
    if (owed) {
      throw outside.lacking();
    }
    if (recorder.on(seam).owesOutsideBaseline()) {
      // The patch that had paid it has failed at another size.
      run();
    }
  }

  private boolean waived() {
    String name = PatchIntake.freeName(recorder.on(seam), PatchIntake.DEFAULT_BASELINE);
    return settler.waived(
        Route.named(name, "a better algorithm from an outside author", Route.Author.PERSON),
        Route.BASELINE);
  }

  public static List<String> builtInRoutes(Recipes recipes) {
    return Stream.of(
            recipes.baselineRoutes().stream().map(Recipe.Implementation::name),
            Stream.of(BackEnd.NUMBA, BackEnd.NUMPY).map(BackEnd::route),
            Stream.of(SwitchRoute.values()).map(SwitchRoute::word))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  public static void requireWaivable(Evaluation evaluation, Recipes recipes, String route) {
    List<String> names =
        Stream.concat(builtInRoutes(recipes).stream(), Stream.of(Route.BASELINE)).toList();
    if (!names.contains(route)) {
      throw new UserError(
          route
              + " is not a route that can be waived. Those are "
              + String.join(", ", names)
              + ".");
    }
    if (!route.equals(Route.BASELINE)
        && evaluation.selected().stream()
            .anyMatch(
                seam -> seam.sweep().flatMap(sweep -> sweep.of(route, Regime.WARM)).isPresent())) {
      throw new UserError(route + " has been measured, and a measured route keeps its row.");
    }
  }
}
