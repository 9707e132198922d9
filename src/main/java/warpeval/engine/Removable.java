package warpeval.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import warpeval.io.Disk;

/** A folder that {@code clean} measures and removes. No link in it is followed. */
record Removable(Path folder) {
  private static final String ENDING = ".removing";

  /** Where an interrupted removal leaves the rest. */
  static Path leftoverOf(Path folder) {
    String name = Disk.name(folder);
    return folder.resolveSibling(name.endsWith(ENDING) ? name : name + ENDING);
  }

  long bytes() throws IOException {
    return bytes(folder);
  }

  /** It is renamed first, so that no later run takes half an environment for a whole one. */
  void remove() throws IOException {
    Path leftover = leftoverOf(folder);
    if (!leftover.equals(folder)) {
      delete(leftover);
      Files.move(folder, leftover);
    }
    delete(leftover);
  }

  private static long bytes(Path path) throws IOException {
    long bytes = isFolder(path) ? 0 : attributes(path).size();
    for (Path entry : entries(path)) {
      bytes += bytes(entry);
    }
    return bytes;
  }

  private static void delete(Path path) throws IOException {
    if (isFolder(path)) {
      // A workload may leave read-only folders in its copy.
      path.toFile().setWritable(true);
    }
    for (Path entry : entries(path)) {
      delete(entry);
    }
    Files.deleteIfExists(path);
  }

  private static List<Path> entries(Path path) throws IOException {
    if (!isFolder(path)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.toList();
    }
  }

  private static boolean isFolder(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }
}
