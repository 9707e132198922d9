package warpeval.repo.copies;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.io.Disk;

/** The files of a folder on disk, less git's data, compiled Python and our own reports. */
public final class WorkingFiles {
  private static final Set<String> SKIPPED = Set.of(".git", "__pycache__");

  private final Path root;
  private final List<String> files = new ArrayList<>();
  private final List<String> links = new ArrayList<>();
  private final List<String> folders = new ArrayList<>();
  private final List<String> environments = new ArrayList<>();

  public WorkingFiles(Path root) {
    this.root = root;
    visit(root);
    Collections.sort(files);
  }

  private void visit(Path folder) {
    for (Path entry : Disk.list(folder)) {
      if (isGenerated(Disk.name(entry))
          || !(Files.isReadable(entry) || Files.isSymbolicLink(entry))) {
        continue;
      }
      BasicFileAttributes kind =
          Disk.unchecked(
              () ->
                  Files.readAttributes(
                      entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
      if (kind.isSymbolicLink()) {
        links.add(relative(root, entry));
      } else if (kind.isRegularFile()) {
        files.add(relative(root, entry));
      } else if (isEnvironment(entry)) {
        environments.add(relative(root, entry));
      } else if (kind.isDirectory() && !isReport(entry)) {
        folders.add(relative(root, entry));
        visit(entry);
      }
    }
  }

  public List<String> files() {
    return files;
  }

  public static boolean isGenerated(String name) {
    return SKIPPED.contains(name);
  }

  public static boolean isReport(Path folder) {
    return Files.exists(folder.resolve("warp-evaluation-report.md"));
  }

  public static boolean isEnvironment(Path folder) {
    return Files.exists(folder.resolve("pyvenv.cfg")) || Files.exists(folder.resolve("conda-meta"));
  }

  public void copyTo(ScratchCopy copy, Path destination, Predicate<String> wanted)
      throws IOException {
    Files.createDirectories(destination);
    for (String path : folders.stream().filter(wanted).toList()) {
      Files.createDirectories(destination.resolve(path));
    }
    for (String path : files.stream().filter(wanted).toList()) {
      copy.file(root.resolve(path), destination.resolve(path));
    }
    for (String path :
        environments.stream().filter(path -> !Files.exists(destination.resolve(path))).toList()) {
      Files.createDirectories(destination.resolve(path).resolveSibling(""));
      copy.shareInstalled(root.resolve(path), destination.resolve(path));
    }
    var remade = new Links(root, destination, copy);
    for (String path : links.stream().filter(wanted).toList()) {
      remade.add(path, Files.readSymbolicLink(root.resolve(path)));
    }
  }

  public static String relative(Path root, Path path) {
    return root.relativize(path).toString().replace(File.separatorChar, '/');
  }

  /** The path, and each folder that it lies in. */
  public static Stream<String> andFolders(String path) {
    return Stream.iterate(
        path,
        step -> !step.isEmpty(),
        step -> step.substring(0, Math.max(0, step.lastIndexOf('/'))));
  }

  /** False for a path, as a tree or a patch may spell one, that would leave its root. */
  public static boolean staysInside(String path) {
    return Stream.of(path.split("/", -1))
        .noneMatch(part -> part.isEmpty() || part.equals("..") || part.equalsIgnoreCase(".git"));
  }
}
