package warpeval.repo.snapshots;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.protocol.target.Target;
import warpeval.repo.QuietGit;
import warpeval.repo.Snapshot;

/** Opens whatever the user named as the target. */
public final class Snapshots {
  private Snapshots() {}

  public static boolean isUrl(String location) {
    return location.matches("(?i)[a-z][a-z+]*://.+|[\\w.-]+@[\\w.-]+:.+");
  }

  /** The revision if one is named, else the files on disk: as a commit, if they equal it. */
  public static Snapshot open(Path folder, @Nullable String revision, boolean worktree) {
    if (!Files.isDirectory(folder)) {
      throw new UserError(
          Files.exists(folder)
              ? folder + " is a file. Name its folder, and the file with --seam."
              : folder + " does not exist. Name a git repository, a folder or a git URL.");
    }
    if (worktree && revision != null) {
      throw new UserError("--rev and --worktree exclude each other. Give one of them.");
    }
    Snapshot snapshot =
        revision == null
            ? onDisk(folder, worktree)
            : GitSnapshot.open(folder, revision)
                .orElseThrow(
                    () ->
                        new UserError(
                            "--rev "
                                + revision
                                + " names no commit that holds "
                                + folder
                                + ". Check it with `git log`."));
    if (snapshot.paths().isEmpty()) {
      snapshot.close();
      throw new UserError(folder + " is empty. Name a repository or folder that holds the code.");
    }
    return snapshot;
  }

  private static Snapshot onDisk(Path folder, boolean worktree) {
    Optional<GitSnapshot> head;
    try {
      head = GitSnapshot.open(folder, "HEAD");
    } catch (UserError unreadable) {
      if (!worktree) {
        throw unreadable;
      }
      head = Optional.empty();
    }
    return head.map(commit -> commit.orFilesOnDisk(worktree)).orElseGet(() -> plain(folder));
  }

  /** The folder as it is now, without regard to git. */
  public static Snapshot plain(Path folder) {
    return new FolderSnapshot(folder);
  }

  /** The list of a working tree's files, in the folder that {@link Snapshot#keepIn} filled. */
  public static Path listIn(Path kept) {
    return kept.resolve("files.txt");
  }

  /** A pinned working tree in which only the files that are read must be as they were. */
  public static Snapshot listed(Path repo, Target target, Path list) {
    return DiskPins.unchecked(folderIn(repo, target, list), target, list);
  }

  public static Snapshot withPackages(Snapshot base, List<Path> packages) {
    return packages.isEmpty() ? base : new PackageOverlay(base, packages);
  }

  /** The state that an evaluation pinned, or an error that says how it has changed since. */
  public static Snapshot reopen(
      Path folder, Target target, List<Path> packages, Map<String, String> pins, Path kept) {
    if (!Files.isDirectory(folder)) {
      throw new UserError(
          "The target is no longer at "
              + folder
              + ". Name its new place with `resume --repo REPO`.");
    }
    Snapshot snapshot =
        withPackages(
            target.base() == null
                ? commitOrFolder(folder, target)
                : DiskPins.reopen(folder, target, kept),
            packages);
    Map<String, String> now = snapshot.pins();
    pins.forEach(
        (path, hash) -> {
          if (!hash.equals(now.get(path))) {
            snapshot.close();
            throw new UserError(
                path
                    + " has changed since `start`, and an approval covers only the code that was"
                    + " previewed. Restore it, or run `start` again.");
          }
        });
    return snapshot;
  }

  /**
   * The state that was pinned on another machine, or an error that says how this folder differs.
   *
   * @param list the report's list of files, which only a working tree has
   */
  public static Snapshot recognize(Path folder, Target target, List<Path> packages, Path list) {
    if (!Files.isDirectory(folder)) {
      throw new UserError("--repo " + folder + " is not a folder. Name a copy of the target.");
    }
    Snapshot found =
        target.base() == null
            ? commitOrFolder(folder, target)
            : DiskPins.recognize(folder, target, list);
    if (!found.target().commit().equals(target.commit())) {
      found.close();
      throw new UserError(
          folder
              + " is not the code that was evaluated, which has "
              + target.shortCommit()
              + ". Name a copy of that code.");
    }
    return withPackages(found, packages);
  }

  private static Snapshot commitOrFolder(Path folder, Target target) {
    return target.inGit()
        ? GitSnapshot.open(folder, target.commit())
            .orElseThrow(
                () ->
                    new UserError(
                        folder
                            + " no longer has "
                            + target.shortCommit()
                            + ". Fetch it, or run `start` again."))
        : plain(folder);
  }

  /** Either the repository or the evaluated folder in it may be named. */
  public static Path folderIn(Path repo, Target target, Path list) {
    Path named = Disk.real(repo);
    Path inside = named.resolve(target.prefix()).normalize();
    if (inside.equals(named) || !inside.startsWith(named) || !Files.isDirectory(inside)) {
      return named;
    }
    // A copy of a working tree need not have git's data, nor have it at the same level.
    boolean isRepository =
        target.base() == null
            ? Files.exists(named.resolve(".git"))
            : DiskPins.presentIn(inside, target, list) >= DiskPins.presentIn(named, target, list);
    return isRepository ? inside : named;
  }

  /** Makes a bare clone, in this process. */
  public static Path cloneInto(String url, Path destination) {
    QuietGit.install();
    if (!url.matches("(?i)(https?|git|file)://.+")) {
      throw new UserError(
          "Only http, https, git and file URLs can be read. Clone "
              + url
              + " and name the folder.");
    }
    try {
      Git.cloneRepository()
          .setURI(url)
          .setBare(true)
          .setDirectory(destination.toFile())
          .call()
          .close();
      return destination;
    } catch (GitAPIException | JGitInternalException e) {
      throw new UserError(
          "The URL cannot be cloned ("
              + e.getMessage()
              + "). Check it, or clone it and name the folder.",
          e);
    }
  }
}
