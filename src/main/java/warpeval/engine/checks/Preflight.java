package warpeval.engine.checks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.engine.messages.PreflightRequest;
import warpeval.engine.routes.Libraries;
import warpeval.engine.work.Builds;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.measure.python.PythonSide;
import warpeval.measure.workspace.GpuUse;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;
import warpeval.repo.patches.PatchChanges;

/** What any host can find out about an outside patch: whether it parses, imports and compiles. */
public record Preflight(
    Recorder recorder,
    Environment environment,
    Copies copies,
    Captures captures,
    Libraries libraries,
    Seam seam) {
  /**
   * The oldest architecture that current CUDA compilers accept. Its PTX runs on all later ones, and
   * its cubin meets the limit on static shared memory that they all have.
   */
  public static final int ARCHITECTURE = 75;

  /** The words complete "since". */
  public Optional<String> failure(Route route) {
    Route.Patch patch = requireNonNull(route.patch());
    var changes = copies.changesOf(patch);
    libraries.provide(changes.imports());
    if (route.onWarp()) {
      environment.provideWarp();
    }
    recorder.say((route.onWarp() ? "importing and compiling " : "importing ") + route.name());
    PatchSet patchSet = PatchSet.of(recorder.on(seam), route.name());
    Map<String, String> variables = new HashMap<>(patchSet.variables(recorder.plan().device()));
    variables.remove(GpuUse.LOCK);
    try {
      Path copy = copies.of(patchSet.named("_preflight"));
      return Optional.ofNullable(
          environment
              .python()
              .ask(request(changes, copy, route.onWarp()), copy, variables)
              .problem());
    } catch (PythonSide.NoReply | Builds.Failed crashed) {
      return Optional.of(String.valueOf(crashed.getMessage()));
    }
  }

  private PreflightRequest request(PatchChanges changes, Path copy, boolean onWarp) {
    Path ptx = environment.scratch().resolve("ptx");
    Disk.delete(ptx);
    List<String> files =
        changes.files().keySet().stream().filter(path -> path.endsWith(".py")).toList();
    return new PreflightRequest(
        copy.toString(),
        captures.store(seam).toString(),
        files,
        files.stream().filter(path -> changes.isNew(path) && isUsed(path, changes)).toList(),
        ptx.toString(),
        onWarp ? ARCHITECTURE : null);
  }

  /** A new file that no other names is a script, which must not be run. */
  private static boolean isUsed(String path, PatchChanges changes) {
    String module = path.replaceFirst("(/__init__)?\\.py$", "").replaceFirst(".*/", "");
    Pattern naming =
        Pattern.compile("import.*\\b%1$s\\b|\\b%1$s\\b.*import".formatted(Pattern.quote(module)));
    return changes.files().entrySet().stream()
        .filter(other -> !other.getKey().equals(path))
        .anyMatch(other -> naming.matcher(TextFiles.decode(other.getValue())).find());
  }
}
