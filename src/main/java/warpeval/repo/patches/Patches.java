package warpeval.repo.patches;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.eclipse.jgit.diff.DiffAlgorithm;
import org.eclipse.jgit.diff.DiffEntry.ChangeType;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.patch.FileHeader;
import org.eclipse.jgit.patch.Patch;
import org.eclipse.jgit.patch.PatchApplier;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.QuotedString;
import warpeval.repo.QuietGit;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.WorkingFiles;

/** Writes and applies git patches in memory. Their paths start at the repository's root. */
public final class Patches {
  private Patches() {}

  /** A patch that does not apply, or may not be applied. */
  public static final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Rejected(String reason) {
      super(reason);
    }
  }

  /** The patch that gives these files their new content. */
  public static byte[] between(Snapshot base, SortedMap<String, byte[]> files) {
    var out = new ByteArrayOutputStream();
    try (var formatter = new DiffFormatter(out)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        boolean added = !base.paths().contains(file.getKey());
        String from = quoted("a/" + base.target().prefix() + file.getKey());
        String to = quoted("b/" + base.target().prefix() + file.getKey());
        String old = added ? "new file mode 100644\n--- /dev/null" : "--- " + from;
        out.write(
            ("diff --git " + from + " " + to + "\n" + old + "\n+++ " + to + "\n").getBytes(UTF_8));
        var before = new RawText(added ? new byte[0] : base.read(file.getKey()));
        var after = new RawText(file.getValue());
        formatter.format(edits(before, after), before, after);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  static EditList edits(RawText before, RawText after) {
    return DiffAlgorithm.getAlgorithm(DiffAlgorithm.SupportedAlgorithm.HISTOGRAM)
        .diff(RawTextComparator.DEFAULT, before, after);
  }

  private static String quoted(String path) {
    return QuotedString.GIT_PATH.quote(path);
  }

  /** The content of each file that the patch adds or changes, by its path in the snapshot. */
  public static Map<String, byte[]> apply(Snapshot base, byte[] bytes) {
    QuietGit.install();
    var patch = new Patch();
    var builder =
        new InMemoryRepository.Builder()
            .setRepositoryDescription(new DfsRepositoryDescription())
            .setFS(FS.DETECTED);
    try (Repository memory = builder.build();
        ObjectInserter inserter = memory.newObjectInserter();
        var walk = new RevWalk(memory)) {
      patch.parse(new ByteArrayInputStream(masked(bytes)));
      if (patch.getFiles().isEmpty() || !patch.getErrors().isEmpty()) {
        throw new Rejected("it is not a well-formed diff");
      }
      ObjectId touched = touchedFiles(base, patch, inserter);
      PatchApplier.Result result =
          new PatchApplier(memory, walk.parseTree(touched), inserter).applyPatch(patch);
      if (!result.getErrors().isEmpty()) {
        throw new Rejected(result.getErrors().get(0).toString());
      }
      inserter.flush();
      return contents(memory, result.getTreeId(), base.target().prefix());
    } catch (IOException e) {
      throw new Rejected(String.valueOf(e.getMessage()));
    }
  }

  /**
   * JGit drops carriage returns when it patches in memory, and git does not, so they are hidden.
   */
  private static byte[] masked(byte[] bytes) {
    return new String(bytes, ISO_8859_1)
        .replace("\377", "\377e")
        .replace("\r", "\377r")
        .getBytes(ISO_8859_1);
  }

  private static byte[] unmasked(byte[] bytes) {
    return new String(bytes, ISO_8859_1)
        .replace("\377r", "\r")
        .replace("\377e", "\377")
        .getBytes(ISO_8859_1);
  }

  private static ObjectId touchedFiles(Snapshot base, Patch patch, ObjectInserter inserter)
      throws IOException {
    String prefix = base.target().prefix();
    Set<String> paths = new TreeSet<>();
    for (FileHeader file : patch.getFiles()) {
      paths.add(file.getChangeType() == ChangeType.ADD ? file.getNewPath() : file.getOldPath());
      paths.add(file.getChangeType() == ChangeType.DELETE ? file.getOldPath() : file.getNewPath());
    }
    DirCache index = DirCache.newInCore();
    DirCacheBuilder entries = index.builder();
    for (String path : paths) {
      if (!path.startsWith(prefix) || !WorkingFiles.staysInside(path)) {
        throw new Rejected(path + " is outside the target");
      }
      if (base.paths().contains(path.substring(prefix.length()))) {
        var entry = new DirCacheEntry(path);
        entry.setFileMode(FileMode.REGULAR_FILE);
        entry.setObjectId(
            inserter.insert(
                Constants.OBJ_BLOB, masked(base.read(path.substring(prefix.length())))));
        entries.add(entry);
      }
    }
    entries.finish();
    ObjectId tree = index.writeTree(inserter);
    inserter.flush();
    return tree;
  }

  private static Map<String, byte[]> contents(Repository memory, ObjectId tree, String prefix)
      throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (var walk = new TreeWalk(memory)) {
      walk.addTree(tree);
      walk.setRecursive(true);
      while (walk.next()) {
        files.put(
            walk.getPathString().substring(prefix.length()),
            unmasked(memory.open(walk.getObjectId(0)).getBytes()));
      }
    }
    return files;
  }
}
