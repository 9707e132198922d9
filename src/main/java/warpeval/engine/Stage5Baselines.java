package warpeval.engine;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import warpeval.io.UserError;
import warpeval.measure.Interpreter;
import warpeval.protocol.Binding;
import warpeval.protocol.Dependency;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Gap;
import warpeval.protocol.Regime;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;
import warpeval.solutions.Recipe;
import warpeval.solutions.Recipes;

/** Stage 5: every route without Warp ends measured, failed, unavailable or waived. */
record Stage5Baselines(Work work) {
  void run(Seam seam) {
    Binding binding = work.on(seam).contract().orElseThrow().binding();
    for (Recipe.Route route : work.recipes().named(binding.recipe()).baselineRoutes()) {
      settle(seam, binding, route);
    }
    if (!work.on(seam).baselinesMeasured()) {
      new Sweeper(work, seam).measure(5, work.on(seam).baselines());
    }
  }

  private void settle(Seam seam, Binding binding, Recipe.Route route) {
    var trial = new RouteTrial(work, seam, route);
    Optional<Solution.Status> status = work.on(seam).solution(route.name()).map(Solution::status);
    Optional<Event.Waived> waiver =
        work.evaluation().all(Event.Waived.class).stream()
            .filter(each -> each.route().equals(route.name()))
            .findFirst();
    if (status
        .filter(settled -> settled != Solution.Status.WRITTEN && settled != Solution.Status.PASSED)
        .isPresent()) {
      return;
    }
    if (waiver.isPresent()) {
      trial.close(Solution.Status.WAIVED, "\"" + waiver.get().words() + "\"");
    } else if (!status.equals(Optional.of(Solution.Status.PASSED))) {
      unavailable(seam, binding, route)
          .ifPresentOrElse(
              proof -> trial.close(Solution.Status.UNAVAILABLE, proof),
              () -> {
                if (status.isEmpty()) {
                  trial.write();
                }
                trial.prove();
              });
    }
  }

  /** A route may use only NumPy, and what the target declares or already imports there. */
  private Optional<String> unavailable(Seam seam, Binding binding, Recipe.Route route) {
    // Warp itself needs NumPy, so a comparison without it would credit Warp with NumPy's gain.
    if (route.requires().equals(Preview.NUMPY)) {
      return Optional.empty();
    }
    List<Dependency> declared = work.evaluation().screened().dependencies();
    Optional<Dependency> dependency =
        declared.stream().filter(each -> each.name().equals(route.requires())).findFirst();
    if (dependency.isEmpty() && !binding.site().imports().contains(route.requires())) {
      String files =
          declared.stream()
              .map(each -> each.source().place().replaceFirst(":\\d+$", ""))
              .distinct()
              .collect(joining(", "));
      return Optional.of(
          "%s is not declared (%s), and %s does not import it"
              .formatted(
                  route.requires(),
                  files.isEmpty() ? "no manifest lists a dependency" : files,
                  seam.path()));
    }
    try {
      dependency.ifPresent(each -> work.environment().provide(each.name(), each.requirement()));
    } catch (Interpreter.SetupFailed failed) {
      throw new Work.Lacking(
          Gap.Artifact.MEASUREMENT,
          "the route " + route.name() + " needs a declared package, and " + failed.getMessage());
    }
    return Optional.of(route.requires() + " is neither declared nor installed")
        .filter(proof -> !work.environment().has(route.requires()));
  }

  static void requireWaivable(Evaluation evaluation, Recipes recipes, String route) {
    List<String> names =
        recipes.baselineRoutes().stream().map(Recipe.Route::name).distinct().toList();
    if (!names.contains(route)) {
      throw new UserError(
          route
              + " is not a route that can be waived. Those are "
              + String.join(", ", names)
              + ".");
    }
    if (evaluation.selected().stream()
        .anyMatch(
            seam -> seam.sweep().flatMap(sweep -> sweep.of(route, Regime.WARM)).isPresent())) {
      throw new UserError(route + " has been measured, and a measured route keeps its row.");
    }
  }
}
