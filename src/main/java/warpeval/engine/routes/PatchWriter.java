package warpeval.engine.routes;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.PatchRequest;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Recorder;
import warpeval.io.Disk;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.PatchChanges;
import warpeval.report.directory.ReportDirectory;

/** Has the Python side put a route behind a seam. Nothing of the target runs. */
public record PatchWriter(
    Recorder recorder,
    Snapshot snapshot,
    ReportDirectory report,
    Environment environment,
    Captures captures,
    Recipes recipes,
    Seam seam) {
  /** {@code source} is a finished module that defines {@link RoutePatch#ENTRY}. */
  public RoutePatch ofModule(String route, String title, String source) {
    Path file = environment.scratch().resolve("route.py");
    Disk.write(file, source);
    return write(route, title, new PatchRequest.FromModule(file.toString()));
  }

  public RoutePatch ofRecipe(Binding binding, Recipe.Implementation route) {
    return write(
        route.name(),
        route.title(),
        new PatchRequest.FromRecipe(
            recipes.folderOf(binding.recipe()).resolve(route.file()).toString(),
            recipes.named(binding.recipe()).function(),
            route.requires(),
            binding));
  }

  public RoutePatch ofSkeleton(String route, String title) {
    return write(route, title, new PatchRequest.Empty());
  }

  /** Today's code under a framework's compiler, given the dtypes of the captured arrays. */
  public RoutePatch ofCompiler(SwitchRoute route, List<String> dtypes) {
    return write(route.word(), route.title(), new PatchRequest.UnderCompiler(dtypes));
  }

  /**
   * Undoes a serial setting; empty if it is not written in a way that can be edited.
   *
   * @param setting its name, or null for a tree query without workers
   */
  public Optional<RoutePatch> ofThreads(@Nullable String setting, int line) {
    var source = new PatchRequest.OnThreads(setting, line);
    RoutePatch patch = write(SwitchRoute.THREADS.word(), SwitchRoute.THREADS.title(), source);
    return patch.files().size() > 1 ? Optional.of(patch) : Optional.empty();
  }

  /** Puts the diff in the report. Where Warp is to stay optional, its patch declares the extra. */
  public Route.Patch deliver(String route, RoutePatch patch) {
    SortedMap<String, byte[]> files = new TreeMap<>(patch.files());
    Optional<byte[]> extra = Route.isWarp(route) ? manifestWithExtra() : Optional.empty();
    extra.ifPresent(manifest -> files.put(WarpExtra.FILE, manifest));
    var changes = new PatchChanges(snapshot, files);
    return new Route.Patch(
        report.addPatch(recorder.on(seam).fileStem() + "-" + route, changes.diff()),
        patch.routeFile(),
        patch.routeFile().isEmpty() ? "" : RoutePatch.ENTRY,
        RoutePatch.switchOf(seam) + "=" + route,
        null,
        changes.addedLines().size(),
        extra.isPresent());
  }

  private Optional<byte[]> manifestWithExtra() {
    if (!recorder.evaluation().intent().equals(Optional.of(Intent.OPTIONAL))) {
      return Optional.empty();
    }
    return recorder
        .evaluation()
        .last(Event.DeviceProbed.class)
        .flatMap(probe -> WarpExtra.added(snapshot, probe.warpVersion()));
  }

  private RoutePatch write(String route, String title, PatchRequest.Source source) {
    Path folder = environment.scratch().resolve("patch");
    Disk.delete(folder);
    Path seamFile = folder.resolve(seam.path());
    Disk.write(seamFile, snapshot.read(seam.path()));
    String routeFile =
        environment
            .python()
            .askHere(
                new PatchRequest(
                    folder.toString(),
                    captures.store(seam).toString(),
                    new PatchRequest.Place(seam.path(), seam.symbol(), seam.line()),
                    new PatchRequest.Switch(
                        RoutePatch.switchOf(seam), route, title, Route.isWarp(route)),
                    source))
            .routeFile();
    String parent = seam.path().substring(0, seam.path().lastIndexOf('/') + 1);
    SortedMap<String, byte[]> files = new TreeMap<>();
    Disk.list(folder.resolve(parent))
        .forEach(file -> files.put(parent + Disk.name(file), Disk.bytes(file)));

    return new RoutePatch(files, routeFile == null ? "" : parent + routeFile);
  }
}
