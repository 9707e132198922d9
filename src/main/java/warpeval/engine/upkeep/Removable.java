package warpeval.engine.upkeep;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import warpeval.io.Disk;

/** A folder that {@code clean} measures and removes. No link in it is followed. */
record Removable(Path folder) {
  private static final String ENDING = ".removing";

  /** Where an interrupted removal leaves the rest. */
  static Path leftoverOf(Path folder) {
    String name = Disk.name(folder);
    return folder.resolveSibling(name.endsWith(ENDING) ? name : name + ENDING);
  }

  long bytes() {
    return bytes(folder);
  }

  /** It is renamed first, so that no later run takes half an environment for a whole one. */
  void remove() {
    Path leftover = leftoverOf(folder);
    if (!leftover.equals(folder)) {
      Disk.delete(leftover);
      Disk.unchecked(() -> Files.move(folder, leftover));
    }
    Disk.delete(leftover);
  }

  private static long bytes(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
        ? Disk.list(path).stream().mapToLong(Removable::bytes).sum()
        : Disk.unchecked(
                () ->
                    Files.readAttributes(
                        path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS))
            .size();
  }
}
