package warpeval.repo.copies;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.io.Disk;

/**
 * Remakes a folder's links in its copy. One that stays inside leads into the copy, and one that
 * leaves leads to a copy of what it named, so that reads work and writes are harmless.
 */
public final class Links {
  /** Past these, shielding is better than copying. */
  private static final long SMALL_BYTES = 1L << 30;

  private static final long SMALL_ENTRIES = 10_000;

  /** As in Linux, which takes a longer chain for a loop. */
  private static final int MOST_HOPS = 40;

  private final Path root;
  private final Path destination;
  private final ScratchCopy copy;
  private final Set<Path> mirrored = new HashSet<>();

  public Links(Path root, Path destination, ScratchCopy copy) {
    this.root = Disk.real(root);
    this.destination = destination;
    this.copy = copy;
  }

  /** {@code to} is the link's text. */
  public void add(String path, Path to) throws IOException {
    Path link = destination.resolve(path);
    if (copy.isFree(link)) {
      Files.createDirectories(link.resolveSibling(""));
      remake(root.resolve(path).resolveSibling(to), link);
    }
  }

  private void remake(Path named, Path link) throws IOException {
    Path end = follow(named, MOST_HOPS);
    if (end.startsWith(root)) {
      Files.createSymbolicLink(link, destination.resolve(root.relativize(end)));
    } else if (isDevice(end)) {
      Files.createSymbolicLink(link, end);
    } else if (isInstalled(end) && Files.exists(end)) {
      copy.shareInstalled(end, link);
    } else if (fits(end, SMALL_ENTRIES, Math.min(SMALL_BYTES, copy.pool().room()), false)) {
      standIn(end, link);
    } else if (!copy.shareIfShielded(end, link)) {
      if (!fits(end, Long.MAX_VALUE, copy.pool().room(), true)) {
        throw copy.noRoomFor(end);
      }
      standIn(end, link);
    }
  }

  /**
   * Where a path leads, whether or not anything is there. A last link that is the project's own, an
   * environment's or the system's is not followed: it is remade, or has to keep its place.
   */
  private Path follow(Path path, int hops) throws IOException {
    Path at = requireNonNull(path.getRoot());
    int left = hops;
    Deque<Path> steps = new ArrayDeque<>();
    path.forEach(steps::add);
    while (!steps.isEmpty()) {
      at = at.resolve(steps.remove()).normalize();
      boolean goesUp = steps.contains(Path.of(".."));
      boolean kept = !goesUp && (at.startsWith(root) || isSystem(at) || isInstalled(at));
      if (Files.isSymbolicLink(at) && !kept && left > 0) {
        left--;
        at = follow(at.resolveSibling(Files.readSymbolicLink(at)), left / 2);
      }
    }
    return at;
  }

  private static boolean isSystem(Path path) {
    return Stream.of("/dev", "/proc", "/sys").anyMatch(path::startsWith)
        && !path.startsWith("/dev/shm");
  }

  private static boolean isDevice(Path path) {
    return isSystem(path)
        || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }

  /** An environment, or the programs that are run from one. */
  private static boolean isInstalled(Path path) {
    Path folder = path.resolveSibling("");
    return WorkingFiles.isEnvironment(path)
        || (folder.endsWith("bin") && WorkingFiles.isEnvironment(folder.resolveSibling("")));
  }

  /** With {@code onlyNew}, what needs no more room is not counted. */
  private boolean fits(Path end, long mostEntries, long mostBytes, boolean onlyNew)
      throws IOException {
    long entries = 0;
    long bytes = 0;
    Deque<Path> pending = new ArrayDeque<>(List.of(end));
    while (!pending.isEmpty() && entries <= mostEntries && bytes <= mostBytes) {
      Path next = pending.remove();
      List<Path> inside = entriesOf(next);
      entries += inside.size();
      pending.addAll(inside);
      if (Files.isRegularFile(next, NOFOLLOW_LINKS)
          && !(onlyNew && (!Files.isWritable(next) || copy.pool().holds(next)))) {
        bytes += Files.size(next);
      }
    }
    return entries <= mostEntries && bytes <= mostBytes;
  }

  private List<Path> entriesOf(Path folder) {
    return isPlainFolder(folder)
        ? Disk.list(folder).stream().filter(entry -> !copy.isScratch(entry)).toList()
        : List.of();
  }

  private boolean isPlainFolder(Path path) {
    return Files.isDirectory(path, NOFOLLOW_LINKS)
        && Files.isReadable(path)
        && path.getNameCount() > 0
        && !path.equals(root)
        && !isDevice(path)
        && !WorkingFiles.isEnvironment(path);
  }

  private void standIn(Path end, Path link) throws IOException {
    Files.createSymbolicLink(link, placeOf(end));
    copy.noteStandIn(link);
    // A write through a dangling link makes the file, if its folder is there.
    if (Files.isDirectory(end.resolveSibling(""))) {
      Files.createDirectories(placeOf(end).resolveSibling(""));
      mirror(end);
    }
  }

  private void mirror(Path original) throws IOException {
    Path place = placeOf(original);
    if (!mirrored.add(original)
        || (Files.exists(place, NOFOLLOW_LINKS) && !Files.isDirectory(place, NOFOLLOW_LINKS))) {
      return;
    }
    if (isPlainFolder(original)) {
      Files.createDirectories(place);
      for (Path entry : entriesOf(original)) {
        mirror(entry);
      }
    } else if (Files.isSymbolicLink(original)) {
      remake(original.resolveSibling(Files.readSymbolicLink(original)), place);
    } else if (Files.isRegularFile(original) && Files.isReadable(original)) {
      copy.file(original, place);
    } else if (Files.isReadable(original) && !Files.exists(place)) {
      remake(original, place);
    }
  }

  private Path placeOf(Path original) {
    return ScratchCopy.under(copy.outside(), original);
  }
}
