package warpeval.engine.work;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.process.Finished;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.repo.copies.TreeState;

/** Runs the build steps once for each route, and lays what they made over its later copies. */
public record Builds(Recorder recorder, UserCommands userCommands, Path folder) {
  /** A build step failed on patched code, which is the patch's fault. */
  public static final class Failed extends MissingEvidence {
    private static final long serialVersionUID = 1L;

    Failed(String detail) {
      super(Gap.Artifact.PATCH, detail);
    }
  }

  void complete(Path copy, Map<String, byte[]> changes, List<String> ofPatches) {
    List<String> commands =
        Stream.concat(recorder.plan().get(Plan.Part.BUILD).stream(), ofPatches.stream()).toList();
    if (commands.isEmpty()) {
      return;
    }
    Map<String, String> content = new TreeMap<>();
    changes.forEach((path, bytes) -> content.put(path, Hashes.of(bytes)));
    Path made = folder.resolve(Hashes.brief(commands + " " + content));
    if (Files.isDirectory(made)) {
      TreeState.of(made).files().keySet().forEach(path -> carry(made, copy, path));
      return;
    }
    TreeState before = TreeState.of(copy);
    for (String command : commands) {
      recorder.say("building " + Disk.name(copy));
      Finished finished = userCommands.run(command, copy, Map.of());
      if (!finished.ok()) {
        String detail = "the build step ended with " + finished.failure();
        throw changes.isEmpty()
            ? new MissingEvidence(Gap.Artifact.ENTRY_POINT, detail, Remedy.Option.BUILD.remedy())
            : new Failed(detail);
      }
    }
    Disk.folder(made);
    TreeState.of(copy).changedSince(before).stream()
        .filter(path -> Files.exists(copy.resolve(path)))
        .forEach(path -> carry(copy, made, path));
  }

  private static void carry(Path from, Path to, String path) {
    Disk.folder(to.resolve(path).resolveSibling(""));
    Disk.unchecked(
        () ->
            Files.copy(
                from.resolve(path),
                to.resolve(path),
                StandardCopyOption.COPY_ATTRIBUTES,
                StandardCopyOption.REPLACE_EXISTING));
  }
}
