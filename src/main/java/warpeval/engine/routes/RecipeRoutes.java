package warpeval.engine.routes;

import java.util.List;
import java.util.Optional;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;

/** The routes of the recipe that a seam is bound to, if it is. */
public record RecipeRoutes(
    Recorder recorder, Recipes recipes, Libraries libraries, PatchWriter writer, Seam seam)
    implements RouteSource {
  @Override
  public List<RouteDraft> routes() {
    return recorder.on(seam).contract().flatMap(Contract::bound).stream()
        .flatMap(
            binding ->
                recipes.named(binding.recipe()).routes().stream()
                    .map(route -> route(binding, route)))
        .toList();
  }

  private RouteDraft route(Binding binding, Recipe.Implementation route) {

    Route row = Route.named(route.name(), route.title(), Route.Author.RECIPE);
    return new RouteDraft(
        Route.isWarp(route.name()) || route.misfit(binding).isPresent()
            ? row
            : libraries.notingInstalled(row, route.requires()),
        () -> Route.isWarp(route.name()) ? Optional.empty() : unavailable(binding, route),
        () -> writer.deliver(route.name(), writer.ofRecipe(binding, route)),
        () -> broken(writer.ofRecipe(binding, route), route.mutant()));
  }

  private Optional<String> unavailable(Binding binding, Recipe.Implementation route) {
    return route.misfit(binding).or(() -> libraries.unavailable(route.requires()));
  }

  private static RouteDraft.Mutant broken(RoutePatch sound, Recipe.Mutant fault) {
    return new RouteDraft.Mutant(
        fault.title(), sound.withModule(sound.module().replace(fault.find(), fault.replace())));
  }
}
