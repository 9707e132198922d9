package warpeval.repo.worktree;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.util.QuotedString;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.TextFiles;
import warpeval.repo.copies.WorkingFiles;

/** The paths and hashes that pin a working tree. It holds no content, so a report may carry it. */
public record FileList(SortedMap<String, Entry> entries) {
  private static final String NONE = "-";
  private static final Pattern LINE =
      Pattern.compile(
          "(file|executable|link|submodule|deleted) (\\d{1,18}) ([0-9a-f]{40}|-) (-?\\d{1,18}|-)"
              + " (.+)");

  public enum Kind {
    FILE,
    EXECUTABLE,
    LINK,
    /** One that has not changed. Its files are taken from the disk, as they are for a commit. */
    SUBMODULE,
    DELETED
  }

  /**
   * One line of the list.
   *
   * @param id as {@code git hash-object --no-filters} gives it, once the content has been read
   * @param time in microseconds, for a file that {@code start} had no time to read
   */
  public record Entry(Kind kind, String path, long size, @Nullable String id, @Nullable Long time) {
    public boolean hasContent() {
      return kind != Kind.SUBMODULE && kind != Kind.DELETED;
    }

    public Entry withId(@Nullable String known) {
      return new Entry(kind, path, size, known, time);
    }

    private String line() {
      return String.join(
              " ",
              kind.name().toLowerCase(Locale.ROOT),
              Long.toString(size),
              requireNonNullElse(id, NONE),
              time == null ? NONE : time.toString(),
              QuotedString.GIT_PATH.quote(path))
          + "\n";
    }
  }

  /** Of two entries for one path, the later counts. */
  public static FileList of(Collection<Entry> entries) {
    SortedMap<String, Entry> byPath = new TreeMap<>();
    entries.forEach(entry -> byPath.put(entry.path(), entry));
    return new FileList(byPath);
  }

  /** Empty if the file is missing, or is not the list that has this hash. */
  public static Optional<FileList> read(Path file, String hash) {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    return Optional.of(
            of(
                TextFiles.decode(Disk.bytes(file))
                    .lines()
                    .map(LINE::matcher)
                    .filter(Matcher::matches)
                    .map(FileList::entry)
                    .filter(entry -> WorkingFiles.staysInside(entry.path()))
                    .toList()))
        .filter(list -> list.hash().equals(hash));
  }

  private static Entry entry(Matcher line) {
    return new Entry(
        Kind.valueOf(line.group(1).toUpperCase(Locale.ROOT)),
        QuotedString.GIT_PATH.dequote(line.group(5)),
        Long.parseLong(line.group(2)),
        line.group(3).equals(NONE) ? null : line.group(3),
        line.group(4).equals(NONE) ? null : Long.valueOf(line.group(4)));
  }

  public List<Entry> withContent() {
    return entries.values().stream().filter(Entry::hasContent).toList();
  }

  /** It stays the same when a file that was pinned by its time is read, or a deletion committed. */
  public String hash() {
    return Hashes.of(
        entries.values().stream()
            .filter(entry -> entry.kind() != Kind.DELETED)
            .map(entry -> (entry.time() == null ? entry : entry.withId(null)).line())
            .collect(joining()));
  }

  public String text() {
    return entries.values().stream().map(Entry::line).collect(joining());
  }
}
