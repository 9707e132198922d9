package warpeval.protocol.target;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The code under evaluation, pinned.
 *
 * @param commit a git commit, or a content hash where there is none
 * @param prefix the target's folder within its repository, ending in a slash, or ""
 * @param packages the installed packages that are laid over it
 * @param base for a repository's files on disk, the commit that was checked out
 */
public record Target(
    String name,
    String commit,
    boolean inGit,
    String prefix,
    List<String> packages,
    @Nullable String base) {
  public String shortCommit() {
    return (inGit ? "commit " : "content hash ") + commit.substring(0, 10);
  }
}
