package warpeval.recipes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
  public List<Recipe.Implementation> baselineRoutes() {
    return all().stream().flatMap(recipe -> recipe.baselineRoutes().stream()).toList();
  }

  public Path folderOf(String name) {
    return folder.resolve(name);
  }

  public Recipe named(String name) {
    var description =
        (ObjectNode) Schemas.require("recipe", Disk.json(folderOf(name).resolve("recipe.json")));
    description.set("function", description.remove("entry"));
    return Json.as(description.put("name", name), Recipe.class);
  }
}
