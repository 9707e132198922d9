package warpeval.repo.patches;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.WorkingFiles;
import warpeval.repo.worktree.DiskFile;

/** What a command changes in a scratch copy. */
public final class CopyChanges {
  /** What tools leave behind: hidden files and folders, caches, logs and backups. */
  private static final Pattern LITTER =
      Pattern.compile("(.*/)?(\\.[^/]+|[^/]+\\.egg-info)(/.*)?|.*\\.(orig|rej|bak|log|patch|diff)");

  private final Snapshot base;
  private final Path copy;
  private final Set<String> before;
  private final Map<String, Path> links;

  private CopyChanges(Snapshot base, Path copy) {
    this.base = base;
    this.copy = copy;
    var files = new WorkingFiles(copy);
    before = Set.copyOf(files.files());
    links = links();
  }

  /** Notes a fresh copy's state, before the command runs. */
  public static CopyChanges from(Snapshot base, Path copy) {
    return new CopyChanges(base, copy);
  }

  /**
   * The pinned files that changed, and the new source files. Other new files are what running the
   * project left behind. Throws {@link Patches.Rejected}.
   */
  public Map<String, byte[]> changes() {
    Map<String, Path> now = links();
    Stream.concat(now.keySet().stream(), links.keySet().stream())
        .filter(
            path ->
                !Objects.equals(now.get(path), links.get(path)) && !LITTER.matcher(path).matches())
        .findFirst()
        .ifPresent(
            path -> {
              throw new Patches.Rejected(
                  "it makes or changes the link " + path + ", which may lead outside the copy");
            });
    Map<String, byte[]> changed = new TreeMap<>();
    for (String path : base.paths()) {
      if (!Files.isRegularFile(copy.resolve(path))) {
        throw new Patches.Rejected("it deletes " + path + ". Leave today's files where they are");
      }
      if (base.size(path) > DiskFile.SMALL_BYTES && !isSource(path)) {
        // No patch could hold such data, and it may not fit in memory.
        continue;
      }
      byte[] content = Disk.bytes(copy.resolve(path));
      if (!Arrays.equals(content, base.read(path))) {
        changed.put(path, content);
      }
    }
    new WorkingFiles(copy)
        .files().stream()
            .filter(path -> !before.contains(path) && !LITTER.matcher(path).matches())
            .filter(path -> isSource(path) || path.endsWith(".pth"))
            .forEach(path -> changed.put(path, Disk.bytes(copy.resolve(path))));
    return changed;
  }

  /** Code, or what builds or describes it. Any other file may be data that the workload reads. */
  public static boolean isSource(String path) {
    return path.matches(
        "(.*/)?([^/]+\\.(py|pyi|pyx|pxd|c|cc|cpp|h|hpp|cu|cuh|rs|f|f90|md|rst)|pyproject\\.toml|Cargo\\.toml|setup\\.cfg"
            + "|MANIFEST\\.in|meson\\.build|Makefile|CMakeLists\\.txt|requirements[^/]*\\.txt)");
  }

  /** Refuses a path that a copy would write through a link, or over a file that is not pinned. */
  public static void requireWritable(Snapshot base, Path copy, Set<String> paths) {
    for (String path : paths) {
      Path file = copy.resolve(path);
      List<Path> steps =
          Stream.iterate(file, step -> step != null && !step.equals(copy), Path::getParent)
              .toList();
      if (steps.stream().anyMatch(Files::isSymbolicLink)) {
        throw new Patches.Rejected(path + " lies behind a link, which may lead outside the copy");
      }
      boolean inTheWay = Files.exists(file) || steps.stream().anyMatch(Files::isRegularFile);
      if (inTheWay
          && !base.paths().contains(path)
          && !(Files.isRegularFile(file) && isSource(path))) {
        throw new Patches.Rejected("it adds " + path + ", where the target has something else");
      }
    }
  }

  private Map<String, Path> links() {
    try (Stream<Path> entries = Files.walk(copy)) {
      return entries
          .filter(Files::isSymbolicLink)
          .collect(
              Collectors.toMap(
                  link -> WorkingFiles.relative(copy, link),
                  link -> Disk.unchecked(() -> Files.readSymbolicLink(link))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
