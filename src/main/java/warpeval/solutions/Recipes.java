package warpeval.solutions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Schemas;

/** The recipes of a folder: one in each of its sub-folders. */
public record Recipes(Path folder) {
  public static Recipes of(Bundle bundle) {
    return new Recipes(bundle.path("templates/recipes"));
  }

  public List<Recipe> all() {
    return Disk.list(folder).stream()
        .filter(each -> Files.exists(each.resolve("recipe.json")))
        .map(each -> named(Disk.name(each)))
        .toList();
  }

  /** Every recipe's routes without Warp. */
  public List<Recipe.Route> baselineRoutes() {
    return all().stream().flatMap(recipe -> recipe.baselineRoutes().stream()).toList();
  }

  public Recipe named(String name) {
    var description =
        (ObjectNode)
            Schemas.require("recipe", Disk.json(folder.resolve(name).resolve("recipe.json")));
    description.set("function", description.remove("entry"));
    return Json.as(description.put("name", name), Recipe.class);
  }

  String source(String recipe, Recipe.Route route) {
    return Disk.text(folder.resolve(recipe).resolve(route.file()));
  }

  /** A module that a recipe's routes may import: one of its own, or one that all recipes share. */
  Optional<String> sharedSource(String recipe, String module) {
    return Stream.of(recipe, "shared")
        .map(owner -> folder.resolve(owner).resolve(module + ".py"))
        .filter(Files::exists)
        .findFirst()
        .map(Disk::text);
  }
}
