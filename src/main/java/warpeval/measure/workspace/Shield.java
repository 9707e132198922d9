package warpeval.measure.workspace;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;

/** Keeps the writes of the target's code from the user's files, where Linux allows it. */
public final class Shield {
  private final Workspace workspace;
  private final Path python;
  private final SortedSet<Path> needed = new TreeSet<>();
  private @Nullable Boolean stands;

  public Shield(Workspace workspace, Path python) {
    this.workspace = workspace;
    this.python = python;
  }

  /** Whether this host allows it. A cluster's node answers for itself in each job. */
  public boolean stands() {
    if (stands == null) {
      Path folder = workspace.newRun("shield");
      List<String> probe =
          around(List.of("/bin/sh", "-c", ":"), folder, List.of(workspace.target()));
      stands = workspace.runHere(workspace.job(folder, probe, folder, Map.of())).ok();
    }
    return stands;
  }

  /** From now on, no job runs unless the path is safe from it. False if that cannot be had. */
  public boolean protect(Path path) {
    if (stands()) {
      needed.add(path);
    }
    return stands();
  }

  /** The same, but a host or node that cannot keep it safe runs the jobs all the same. */
  public void protectIfPossible(Path folder) {
    Path list = workspace.scratch().resolve("elsewhere");
    String known = Files.exists(list) ? Disk.text(list) : "";
    String entry = Disk.real(folder) + "\0";
    if (!known.contains(entry)) {
      Disk.write(list, known + entry);
    }
  }

  /** Drops what earlier jobs in this folder wrote behind the shield. */
  public static void forget(Path directory) {
    Disk.delete(diverted(directory));
  }

  private static Path diverted(Path directory) {
    return directory.resolveSibling(Disk.name(directory) + ".diverted");
  }

  /** Jobs with the same {@code owner}, such as a copy, see each other's writes. */
  public List<String> around(List<String> command, Path owner) {
    return around(command, owner, List.copyOf(needed));
  }

  private List<String> around(List<String> command, Path owner, List<Path> required) {
    List<String> words =
        new ArrayList<>(
            List.of(
                python.toString(),
                "-ISB",
                workspace.tools().resolve("warp_eval/shield.py").toString(),
                workspace.scratch().toString(),
                diverted(owner).toString(),
                workspace.target().toString()));
    required.forEach(path -> words.add(path.toString()));
    words.add("--");
    words.addAll(command);
    return words;
  }
}
