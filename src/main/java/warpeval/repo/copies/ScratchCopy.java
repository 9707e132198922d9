package warpeval.repo.copies;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.HostError;

/** A copy of the target while it is filled. No write to a path in it may reach a user's file. */
public final class ScratchCopy {
  private final Path folder;
  private final Path scratch;
  private final DataPool pool;
  private final Predicate<Path> shield;
  private final SortedSet<String> standIns = new TreeSet<>();
  private final SortedSet<String> shared = new TreeSet<>();
  private long copiedBytes;

  /**
   * Removes an earlier copy from the folder, which lies under {@code scratch}.
   *
   * @param shield keeps the runs' writes from a path, or answers that it cannot
   */
  public ScratchCopy(Path folder, Path scratch, Predicate<Path> shield) {
    this.folder = folder;
    this.scratch = scratch;
    this.shield = shield;
    pool = new DataPool(scratch.resolve("data"));
    Disk.delete(folder);
    Disk.delete(outside());
  }

  public Path folder() {
    return folder;
  }

  /** Holds, under their full paths, copies of what the links that leave the project lead to. */
  Path outside() {
    return folder.resolveSibling(Disk.name(folder) + ".outside");
  }

  /** The links that left the project, and now lead to a copy. */
  public List<String> standIns() {
    return List.copyOf(standIns);
  }

  /** The paths that still lead to the user's own files. */
  public List<String> shared() {
    return List.copyOf(shared);
  }

  void noteStandIn(Path link) {
    if (link.startsWith(folder)) {
      standIns.add(WorkingFiles.relative(folder, link));
    }
  }

  boolean isScratch(Path real) {
    return real.startsWith(Disk.real(scratch));
  }

  DataPool pool() {
    return pool;
  }

  public void file(Path original, Path at) throws IOException {
    long size = DataPool.takes(original) ? Files.size(original) : 0;
    if (size == 0 || copiedBytes + size <= DataPool.COPIED_BYTES) {
      copiedBytes += size;
      Files.copy(original, at, StandardCopyOption.COPY_ATTRIBUTES);
    } else if (!Files.isWritable(original)) {
      Files.createSymbolicLink(at, original);
    } else if (pool.holds(original) || size <= pool.room()) {
      pool.link(original, at);
    } else if (!shareIfShielded(original, at)) {
      throw noRoomFor(original);
    }
  }

  /** For installed code, which does not work from another path. */
  public void shareInstalled(Path original, Path at) throws IOException {
    if (!shareIfShielded(original, at)) {
      share(original, at);
    }
  }

  boolean shareIfShielded(Path original, Path at) throws IOException {
    boolean shielded = shield.test(original.toRealPath());
    if (shielded) {
      share(original, at);
    }
    return shielded;
  }

  private void share(Path original, Path at) throws IOException {
    Files.createSymbolicLink(at, original);
    shared.add(at.startsWith(folder) ? WorkingFiles.relative(folder, at) : Disk.name(at));
  }

  HostError noRoomFor(Path original) {
    return new HostError(
        "There is no room in %s for a copy of %s, and this host cannot keep a run from writing to it. Free some space, make it read-only or move it out of the project, then run `resume`."
            .formatted(scratch, original));
  }

  /** Whether a link may be made here: nothing is in its place, and it lies behind no other. */
  boolean isFree(Path link) {
    return !Files.exists(link, LinkOption.NOFOLLOW_LINKS)
        && upwards(link).takeWhile(step -> !step.equals(folder)).noneMatch(Files::isSymbolicLink);
  }

  static Stream<Path> upwards(Path path) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent);
  }

  /** The place of an absolute path in a folder that stands for the file system's root. */
  static Path under(Path folder, Path path) {
    return folder.resolve(requireNonNull(path.getRoot()).relativize(path));
  }
}
