package warpeval.engine.routes;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.repo.PatchChanges;
import warpeval.solutions.GenericRoute;
import warpeval.solutions.Recipe;
import warpeval.solutions.WarpExtra;

/** Has the Python side put a route behind a seam. Nothing of the target runs. */
public record PatchWriter(Work work, Seam seam) {
  /** {@code source} is a finished module that defines {@link RoutePatch#ENTRY}. */
  public RoutePatch ofModule(String route, String title, String source) {
    Path file = work.copies().scratch().resolve("route.py");
    Disk.write(file, source);
    return write(route, title, Map.of("kind", "module", "file", file.toString()));
  }

  public RoutePatch ofRecipe(Binding binding, Recipe.Route route) {
    return write(
        route.name(),
        route.title(),
        Map.of(
            "kind", "recipe",
            "file", Path.of(work.recipeFolder(binding.recipe()), route.file()).toString(),
            "entry", work.recipes().named(binding.recipe()).function(),
            "requires", route.requires(),
            "binding", binding));
  }

  RoutePatch ofSkeleton(String route, String title) {
    return write(route, title, Map.of("kind", "skeleton"));
  }

  /** Today's code under a framework's compiler, given the dtypes of the captured arrays. */
  public RoutePatch ofCompiler(GenericRoute route, List<String> dtypes) {
    return write(route.word(), route.title(), Map.of("kind", "compiler", "dtypes", dtypes));
  }

  /**
   * Undoes a serial setting; empty if it is not written in a way that can be edited.
   *
   * @param setting its name, or null for a tree query without workers
   */
  public Optional<RoutePatch> ofThreads(@Nullable String setting, int line) {
    Map<String, @Nullable Object> source = new HashMap<>(Map.of("kind", "threads", "line", line));
    source.put("setting", setting);
    RoutePatch patch = write(GenericRoute.THREADS.word(), GenericRoute.THREADS.title(), source);
    return patch.files().size() > 1 ? Optional.of(patch) : Optional.empty();
  }

  /** Puts the diff in the report. Where Warp is to stay optional, its patch declares the extra. */
  public Solution.Patch deliver(String route, RoutePatch patch) {
    SortedMap<String, byte[]> files = new TreeMap<>(patch.files());
    Optional<byte[]> extra = Solution.isWarp(route) ? manifestWithExtra() : Optional.empty();
    extra.ifPresent(manifest -> files.put(WarpExtra.FILE, manifest));
    var changes = new PatchChanges(work.snapshot(), files);
    return new Solution.Patch(
        work.report().addPatch(work.on(seam).fileStem() + "-" + route, changes.diff()),
        patch.routeFile(),
        patch.routeFile().isEmpty() ? "" : RoutePatch.ENTRY,
        RoutePatch.switchOf(seam) + "=" + route,
        null,
        changes.addedLines().size(),
        extra.isPresent());
  }

  private Optional<byte[]> manifestWithExtra() {
    if (!work.evaluation().intent().equals(Optional.of(Intent.OPTIONAL))) {
      return Optional.empty();
    }
    return work.evaluation()
        .last(Event.DeviceProbed.class)
        .flatMap(probe -> WarpExtra.added(work.snapshot(), probe.warpVersion()));
  }

  private RoutePatch write(String route, String title, Map<String, ?> source) {
    Path folder = work.copies().scratch().resolve("patch");
    Disk.delete(folder);
    Path seamFile = folder.resolve(seam.path());
    Disk.write(seamFile, work.snapshot().read(seam.path()));
    Map<String, ?> switching =
        Map.of(
            "variable",
            RoutePatch.switchOf(seam),
            "route",
            route,
            "title",
            title,
            "on_warp",
            Solution.isWarp(route));
    JsonNode reply =
        work.environment()
            .python()
            .askHere(
                "patch",
                Map.of(
                    "folder", folder.toString(),
                    "store", work.copies().store(seam).toString(),
                    "seam",
                        Map.of("path", seam.path(), "symbol", seam.symbol(), "line", seam.line()),
                    "route", switching,
                    "source", source));
    String parent = seam.path().substring(0, seam.path().lastIndexOf('/') + 1);
    SortedMap<String, byte[]> files = new TreeMap<>();
    Disk.list(folder.resolve(parent))
        .forEach(file -> files.put(parent + Disk.name(file), Disk.bytes(file)));
    JsonNode routeFile = reply.path("route_file");
    return new RoutePatch(files, routeFile.isNull() ? "" : parent + routeFile.asText());
  }
}
