package warpeval.engine.routes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.Builds;
import warpeval.engine.work.Variant;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.measure.lab.Interpreter;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.target.Seam;
import warpeval.repo.PatchChanges;
import warpeval.repo.Patches;

/** What any host can find out about an outside patch: whether it parses, imports and compiles. */
public record Preflight(Work work, Seam seam, Solution solution) {
  /**
   * The oldest architecture that current CUDA compilers accept. Its PTX runs on all later ones, and
   * its cubin meets the limit on static shared memory that they all have.
   */
  public static final int ARCHITECTURE = 75;

  /** The words complete "since". */
  public Optional<String> failure() {
    Solution.Patch patch = requireNonNull(solution.patch());
    var changes =
        new PatchChanges(
            work.snapshot(), Patches.apply(work.snapshot(), work.report().read(patch.file())));
    new Libraries(work).provide(changes.imports());
    if (solution.onWarp()) {
      work.environment().provideWarp();
    }
    work.say((solution.onWarp() ? "importing and compiling " : "importing ") + solution.name());
    Variant variant = Variant.of(work.on(seam), solution.name());
    Map<String, String> variables = new HashMap<>(variant.variables(work.plan().device()));
    variables.remove(Interpreter.LOCK);
    try {
      Path copy = work.copies().of(variant.named("_preflight"));
      JsonNode problem =
          work.environment()
              .python()
              .ask("preflight", request(changes, copy), copy, variables)
              .path("problem");
      return problem.isNull() ? Optional.empty() : Optional.of(problem.asText());
    } catch (PythonSide.NoReply | Builds.Failed crashed) {
      return Optional.of(String.valueOf(crashed.getMessage()));
    }
  }

  private Map<String, @Nullable Object> request(PatchChanges changes, Path copy) {
    Path ptx = work.copies().scratch().resolve("ptx");
    Disk.delete(ptx);
    List<String> files =
        changes.files().keySet().stream().filter(path -> path.endsWith(".py")).toList();
    Map<String, @Nullable Object> request = new HashMap<>();
    request.put("root", copy.toString());
    request.put("store", work.copies().store(seam).toString());
    request.put("files", files);
    request.put(
        "modules",
        files.stream().filter(path -> changes.isNew(path) && isUsed(path, changes)).toList());
    request.put("folder", ptx.toString());
    request.put("architecture", solution.onWarp() ? ARCHITECTURE : null);
    return request;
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
