package warpeval.repo;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.io.Disk;

/** The files of a folder on disk, less git's data, compiled Python and our own reports. */
final class WorkingFiles {
  private static final Set<String> SKIPPED = Set.of(".git", "__pycache__");

  private final Path root;
  private final List<String> files = new ArrayList<>();
  private final List<String> links = new ArrayList<>();
  private final List<String> folders = new ArrayList<>();
  private final List<String> environments = new ArrayList<>();

  WorkingFiles(Path root) {
    this.root = root;
    visit(root);
    Collections.sort(files);
  }

  private void visit(Path folder) {
    for (Path entry : Disk.list(folder)) {
      if (SKIPPED.contains(Disk.name(entry))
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
      } else if (Files.exists(entry.resolve("pyvenv.cfg"))
          || Files.exists(entry.resolve("conda-meta"))) {
        environments.add(relative(root, entry));
      } else if (kind.isDirectory() && !Files.exists(entry.resolve("warp-evaluation-report.md"))) {
        folders.add(relative(root, entry));
        visit(entry);
      }
    }
  }

  List<String> files() {
    return files;
  }

  void copyTo(Path destination, DataPool pool, Predicate<String> wanted) throws IOException {
    Files.createDirectories(destination);
    for (String path : folders.stream().filter(wanted).toList()) {
      Files.createDirectories(destination.resolve(path));
    }
    long copied = 0;
    for (String path : files.stream().filter(wanted).toList()) {
      Path file = root.resolve(path);
      long size = DataPool.takes(path) ? Files.size(file) : 0;
      if (size > 0 && copied + size > DataPool.COPIED_BYTES) {
        pool.link(file, path, destination.resolve(path));
      } else {
        copied += size;
        Files.copy(file, destination.resolve(path), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    // An environment is large, and does not work from another path.
    for (String path :
        environments.stream().filter(path -> !Files.exists(destination.resolve(path))).toList()) {
      Files.createSymbolicLink(destination.resolve(path), root.resolve(path));
    }
    for (String path : links.stream().filter(wanted).toList()) {
      link(destination, path, Files.readSymbolicLink(root.resolve(path)));
    }
  }

  /** A link into the target leads into the copy, so that a write through it stays there. */
  void link(Path destination, String path, Path to) throws IOException {
    Path link = destination.resolve(path);
    Path end = root.resolve(path).resolveSibling(to).normalize();
    if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS) && !throughLink(destination, link)) {
      Files.createDirectories(link.resolveSibling(""));
      Files.createSymbolicLink(
          link, end.startsWith(root) ? destination.resolve(root.relativize(end)) : end);
    }
  }

  private static boolean throughLink(Path destination, Path path) {
    return Stream.iterate(path, step -> step != null && !step.equals(destination), Path::getParent)
        .anyMatch(Files::isSymbolicLink);
  }

  static String relative(Path root, Path path) {
    return root.relativize(path).toString().replace(File.separatorChar, '/');
  }

  /** False for a path, as a tree or a patch may spell one, that would leave its root. */
  static boolean staysInside(String path) {
    return Stream.of(path.split("/", -1))
        .noneMatch(part -> part.isEmpty() || part.equals("..") || part.equalsIgnoreCase(".git"));
  }
}
