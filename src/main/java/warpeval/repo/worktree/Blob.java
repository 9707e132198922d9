package warpeval.repo.worktree;

import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import warpeval.repo.copies.WorkingFiles;

/** A file, a link or a submodule of a commit. */
public record Blob(ObjectId id, FileMode mode) {
  /** Those in the folder {@code prefix}, by their paths from there. */
  public static SortedMap<String, Blob> allOf(Repository repository, ObjectId commit, String prefix)
      throws IOException {
    SortedMap<String, Blob> found = new TreeMap<>();
    try (var walk = new TreeWalk(repository)) {
      walk.addTree(repository.parseCommit(commit).getTree());
      walk.setRecursive(true);
      if (!prefix.isEmpty()) {
        walk.setFilter(PathFilter.create(prefix));
      }
      while (walk.next()) {
        String path = walk.getPathString();
        if (path.startsWith(prefix) && WorkingFiles.staysInside(path)) {
          found.put(
              path.substring(prefix.length()), new Blob(walk.getObjectId(0), walk.getFileMode()));
        }
      }
    }
    return found;
  }

  public boolean isLink() {
    return mode.equals(FileMode.SYMLINK);
  }

  public boolean isExecutable() {
    return mode.equals(FileMode.EXECUTABLE_FILE);
  }

  public boolean isSubmodule() {
    return mode.equals(FileMode.GITLINK);
  }
}
