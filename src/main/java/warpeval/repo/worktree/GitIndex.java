package warpeval.repo.worktree;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.eclipse.jgit.lib.Repository;

/** What git last saw in the target's folder, which spares reading the files that it still fits. */
final class GitIndex {
  private final String prefix;
  private final Map<String, DirCacheEntry> entries = new HashMap<>();
  private final IgnoreNode sparse;
  private Instant written = Instant.MIN;

  GitIndex(Repository repository, String prefix) {
    this.prefix = prefix;
    sparse =
        IgnoreRules.patterns(repository.getDirectory().toPath().resolve("info/sparse-checkout"));
    try {
      written = Files.getLastModifiedTime(repository.getIndexFile().toPath()).toInstant();
      DirCache index = repository.readDirCache();
      for (DirCacheEntry entry : index.getEntriesWithin(prefix)) {
        entries.put(entry.getPathString().substring(prefix.length()), entry);
      }
    } catch (IOException unreadable) {
      // JGit reads neither a split index nor a sparse one. Every file is then compared.
      entries.clear();
    }
  }

  Set<String> paths() {
    return entries.keySet();
  }

  /** Whether git has seen the blob here, and nothing has touched the file since. */
  boolean vouchesFor(String path, Blob blob, DiskFile file) {
    Instant modified = file.modified().toInstant();
    return entryOf(path, blob)
        .filter(
            entry ->
                entry.getLength() == (int) file.size()
                    && entry.getLastModifiedInstant().equals(modified)
                    // A second write in the clock's same tick would not show.
                    && modified.isBefore(written)
                    && hasChangeTime(file.place(), entry.getCreationTime()))
        .isPresent();
  }

  /** Whether the blob had another size here, with whatever filters and line ends git gave it. */
  boolean sawAnotherSize(String path, Blob blob, DiskFile file) {
    return entryOf(path, blob)
        .filter(entry -> entry.getLength() != 0 && entry.getLength() != (int) file.size())
        .isPresent();
  }

  private Optional<DirCacheEntry> entryOf(String path, Blob blob) {
    return Optional.ofNullable(entries.get(path))
        .filter(entry -> entry.getObjectId().equals(blob.id()));
  }

  /** A copy or a move can keep a file's other time, but not this one. */
  private static boolean hasChangeTime(Path file, long millis) {
    try {
      return ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
              .toMillis()
          == millis;
    } catch (UnsupportedOperationException notUnix) {
      return true;
    } catch (IOException gone) {
      return false;
    }
  }

  /** Whether a sparse checkout leaves the file off the disk. */
  boolean leavesOut(String path) {
    if (!entries.isEmpty()) {
      return entries.containsKey(path) && entries.get(path).isSkipWorkTree();
    }
    String whole = prefix + path;
    for (int end = whole.length(); end > 0; end = whole.lastIndexOf('/', end - 1)) {
      Boolean wanted = sparse.checkIgnored(whole.substring(0, end), end < whole.length());
      if (wanted != null) {
        return !wanted;
      }
    }
    return !sparse.getRules().isEmpty();
  }
}
