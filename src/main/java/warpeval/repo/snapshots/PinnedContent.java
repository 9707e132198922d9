package warpeval.repo.snapshots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.worktree.Digests;
import warpeval.repo.worktree.DiskFile;
import warpeval.repo.worktree.FileList.Entry;
import warpeval.repo.worktree.FileList.Kind;
import warpeval.repo.worktree.WorkingTree;

/**
 * Finds the bytes of a pinned file: in the evaluation's own copy, in git's objects, or else on the
 * disk for as long as the file there is unchanged.
 */
final class PinnedContent implements AutoCloseable {
  /** The most that is copied. It keeps {@code start} fast beside a large data set. */
  private static final long HELD_BYTES = 32 << 20;

  private static final int HELD_FILES = 5_000;

  private static final String TIMES = "times.json";

  private final Path folder;
  private final @Nullable Repository repository;
  private final Map<String, byte[]> held = new HashMap<>();

  /** When each file on this disk was last written, as of when it had the pinned bytes. */
  private final Map<String, Long> times = new ConcurrentHashMap<>();

  private @Nullable Path store;

  PinnedContent(Path folder, @Nullable Repository repository) {
    this.folder = folder;
    this.repository = repository;
  }

  /** Takes up what {@link #keepIn} left. */
  PinnedContent keptIn(Path kept) {
    store = kept;
    if (Files.exists(kept.resolve(TIMES))) {
      Disk.json(kept.resolve(TIMES))
          .properties()
          .forEach(time -> times.put(time.getKey(), time.getValue().asLong()));
    }
    return this;
  }

  void keepIn(Path kept) {
    held.forEach((id, content) -> Disk.write(kept.resolve(id), content));
    Disk.writeDurably(kept.resolve(TIMES), Json.pretty(times).getBytes(UTF_8));
  }

  /** As many as may be copied, beginning with those that a user is likeliest to edit. */
  static List<Entry> worthHolding(List<Entry> entries, Predicate<String> urgent) {
    record Ranked(Entry entry, int rank, long depth) {}
    List<Entry> likeliest =
        entries.stream()
            .filter(entry -> entry.size() <= DiskFile.SMALL_BYTES)
            .map(
                entry ->
                    new Ranked(
                        entry,
                        urgent.test(entry.path()) ? 0 : WorkingTree.isCode(entry.path()) ? 1 : 2,
                        entry.path().chars().filter(next -> next == '/').count()))
            .sorted(
                Comparator.comparingInt(Ranked::rank)
                    .thenComparingLong(Ranked::depth)
                    .thenComparingLong(ranked -> ranked.entry().size()))
            .map(Ranked::entry)
            .limit(HELD_FILES)
            .toList();
    List<Entry> chosen = new ArrayList<>();
    long room = HELD_BYTES;
    for (Entry entry : likeliest) {
      if (entry.size() <= room) {
        room -= entry.size();
        chosen.add(entry);
      }
    }
    return chosen;
  }

  /** Returns the content's id. */
  String hold(byte[] content) {
    String id = Digests.blob(content);
    held.put(id, content);
    return id;
  }

  void saw(String path, DiskFile file) {
    times.put(path, file.micros());
  }

  /** Whether the bytes can be had whatever becomes of the file. */
  boolean isSafe(Entry entry) {
    return isHeld(entry) || isInGit(entry);
  }

  private boolean isHeld(Entry entry) {
    return held.containsKey(entry.id()) || kept(entry).isPresent();
  }

  /** A power cut may have left a copy short. */
  private Optional<Path> kept(Entry entry) {
    return Optional.ofNullable(store)
        .flatMap(kept -> Optional.ofNullable(entry.id()).map(kept::resolve))
        .filter(file -> Files.exists(file) && file.toFile().length() == entry.size());
  }

  private boolean isInGit(Entry entry) {
    Repository git = repository;
    String id = entry.id();
    return git != null
        && id != null
        && Disk.unchecked(() -> git.getObjectDatabase().has(ObjectId.fromString(id)));
  }

  /** Whether the file on disk has the pinned bytes, but for its line ends. */
  boolean isOnDisk(Entry entry) {
    return isInPlace(entry) || converted(entry).isPresent();
  }

  private boolean isInPlace(Entry entry) {
    Optional<DiskFile> found = onDisk(entry).filter(file -> file.size() == entry.size());
    if (found.isEmpty()) {
      return false;
    }
    DiskFile file = found.get();
    boolean same =
        Long.valueOf(file.micros()).equals(times.get(entry.path()))
            || (entry.id() != null && file.id().equals(entry.id()));
    if (same) {
      saw(entry.path(), file);
    }
    return same;
  }

  private Optional<byte[]> converted(Entry entry) {
    return Optional.ofNullable(entry.id())
        .flatMap(id -> onDisk(entry).flatMap(file -> file.contentAs(id)));
  }

  private Optional<DiskFile> onDisk(Entry entry) {
    return DiskFile.at(folder.resolve(entry.path()))
        .filter(file -> file.kind() != Kind.LINK || entry.kind() == Kind.LINK);
  }

  /** The entry with its id, unless the file has changed since its time was noted. */
  Entry hashed(Entry entry) {
    if (entry.id() != null || !entry.hasContent() || !isInPlace(entry)) {
      return entry;
    }
    String id = onDisk(entry).map(DiskFile::id).orElse(null);
    return isInPlace(entry) ? entry.withId(id) : entry;
  }

  /** Empty if the pinned bytes are nowhere. */
  Optional<byte[]> read(Entry entry) {
    if (isHeld(entry)) {
      return Optional.ofNullable(held.get(entry.id())).or(() -> kept(entry).map(Disk::bytes));
    }
    if (isInGit(entry)) {
      return Optional.of(Disk.unchecked(() -> blob(entry).getBytes(Integer.MAX_VALUE)));
    }
    return onDisk(entry)
        .filter(file -> file.size() == entry.size())
        .map(DiskFile::content)
        .filter(
            content ->
                entry.id() == null ? isInPlace(entry) : Digests.blob(content).equals(entry.id()))
        .or(() -> converted(entry));
  }

  private ObjectLoader blob(Entry entry) throws IOException {
    return requireNonNull(repository).open(ObjectId.fromString(requireNonNull(entry.id())));
  }

  /** Writes a regular file of a scratch copy. False if the pinned bytes are nowhere. */
  boolean copy(Entry entry, ScratchCopy copy) throws IOException {
    Path at = copy.folder().resolve(entry.path());
    Files.createDirectories(at.resolveSibling(""));
    if (isInGit(entry)) {
      try (OutputStream out = Files.newOutputStream(at)) {
        blob(entry).copyTo(out);
      }
    } else if (!isHeld(entry) && isInPlace(entry)) {
      copy.file(folder.resolve(entry.path()), at);
      if (entry.kind() == Kind.EXECUTABLE && !Files.isSymbolicLink(at)) {
        at.toFile().setExecutable(true);
      }
      return isInPlace(entry);
    } else {
      Optional<byte[]> content = read(entry);
      if (content.isEmpty()) {
        return false;
      }
      Files.write(at, content.get());
    }
    at.toFile().setExecutable(entry.kind() == Kind.EXECUTABLE);
    // Python's compiled files and a build's ignored outputs are judged by their source's time.
    Long time = times.get(entry.path());
    if (time != null) {
      Files.setLastModifiedTime(at, FileTime.from(time, TimeUnit.MICROSECONDS));
    }
    return true;
  }

  @Override
  public void close() {
    if (repository != null) {
      repository.close();
    }
  }
}
