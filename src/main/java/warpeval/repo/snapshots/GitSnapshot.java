package warpeval.repo.snapshots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.protocol.target.Target;
import warpeval.repo.QuietGit;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.Links;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.copies.WorkingFiles;
import warpeval.repo.worktree.Blob;
import warpeval.repo.worktree.LfsPointer;
import warpeval.repo.worktree.WorkingTree;

/** One commit of a repository, or of a folder in it. Hooks and filters never run. */
final class GitSnapshot implements Snapshot {
  private final Repository repository;
  private final Path folder;
  private final Target target;
  private final SortedMap<String, Blob> blobs;
  private final List<String> paths;
  private boolean isClean;

  private GitSnapshot(Repository repository, Path folder, ObjectId commit) throws IOException {
    this.repository = repository;
    this.folder = folder;
    String inside =
        repository.isBare() ? "" : WorkingFiles.relative(repository.getWorkTree().toPath(), folder);
    String prefix = inside.isEmpty() || inside.equals(".git") ? "" : inside + "/";
    target =
        new Target(
            Disk.name(folder).replaceFirst("(?<=.)\\.git$", ""),
            commit.name(),
            true,
            prefix,
            List.of(),
            null);
    blobs = Blob.allOf(repository, commit, prefix);
    paths =
        blobs.keySet().stream()
            .filter(path -> !blob(path).isLink() && !blob(path).isSubmodule())
            .toList();
  }

  /** Empty when no commit that JGit can read has files in the folder. */
  static Optional<GitSnapshot> open(Path folder, String revision) {
    QuietGit.install();
    try {
      FileRepositoryBuilder builder = new FileRepositoryBuilder().findGitDir(folder.toFile());
      if (builder.getGitDir() == null) {
        return Optional.empty();
      }
      Repository repository = builder.build();
      // JGit cannot read a SHA-256 repository, which then counts as a plain folder.
      String format = repository.getConfig().getString("extensions", null, "objectFormat");
      ObjectId commit =
          "sha256".equalsIgnoreCase(format) ? null : repository.resolve(revision + "^{commit}");
      GitSnapshot snapshot = commit == null ? null : new GitSnapshot(repository, folder, commit);
      if (snapshot == null || snapshot.paths.isEmpty()) {
        boolean bare = repository.isBare();
        repository.close();
        if (bare) {
          throw new UserError(
              folder + " has no files at " + revision + ". Name a revision that has, with --rev.");
        }
        return Optional.empty();
      }
      return Optional.of(snapshot);
    } catch (RevisionSyntaxException | MissingObjectException noSuchRevision) {
      return Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      throw new UserError(
          "The git data of "
              + folder
              + " cannot be read ("
              + e.getMessage()
              + "). Pass --worktree to read its files.",
          e);
    }
  }

  /**
   * The files on disk in the place of this commit, where they differ from it. With {@code always}
   * they need not, and ignored code is among them.
   */
  Snapshot orFilesOnDisk(boolean always) {
    if (hasWorkingTree()) {
      var tree = new WorkingTree(repository, folder, target.prefix(), blobs, always);
      if (always || !tree.changed().isEmpty()) {
        return DiskPins.pin(folder, target, repository, tree);
      }
    }
    isClean = true;
    return this;
  }

  private boolean hasWorkingTree() {
    return !repository.isBare() && !folder.equals(repository.getDirectory().toPath());
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public List<String> paths() {
    return paths;
  }

  @Override
  public long size(String path) {
    try (ObjectReader reader = repository.newObjectReader()) {
      return reader.getObjectSize(blob(path).id(), Constants.OBJ_BLOB);
    } catch (IOException e) {
      throw absent(path, e);
    }
  }

  @Override
  public byte[] read(String path) {
    try {
      return repository.open(blob(path).id()).getBytes(Integer.MAX_VALUE);
    } catch (IOException e) {
      throw absent(path, e);
    }
  }

  private static UncheckedIOException absent(String path, IOException cause) {
    return new UncheckedIOException(
        new IOException(
            path + " is not in this clone's objects; fetch them or pass --worktree", cause));
  }

  private Blob blob(String path) {
    return requireNonNull(blobs.get(path), path);
  }

  @Override
  public Map<String, String> pins() {
    return Map.of();
  }

  @Override
  public List<String> notices() {
    if (isClean || !hasWorkingTree()) {
      return List.of();
    }
    Set<String> changed =
        new WorkingTree(repository, folder, target.prefix(), blobs, false).changed();
    return changed.isEmpty()
        ? List.of()
        : List.of(
            "The working tree differs from the commit that was read ("
                + DiskPins.some(changed, 1)
                + "). Without --rev, the files on disk are evaluated.");
  }

  @Override
  public void copyTo(ScratchCopy copy) {
    Path destination = copy.folder();
    try {
      var written =
          FileTime.fromMillis(
              1000L * repository.parseCommit(ObjectId.fromString(target.commit())).getCommitTime());
      Set<String> fetched = paths.stream().filter(this::isFetchedByLfs).collect(Collectors.toSet());
      for (String path : paths) {
        if (fetched.contains(path)) {
          continue;
        }
        Path file =
            Disk.folder(destination.resolve(path).resolveSibling(""))
                .resolve(Disk.name(Path.of(path)));
        try (OutputStream out = Files.newOutputStream(file)) {
          repository.open(blob(path).id()).copyTo(out);
        }
        file.toFile().setExecutable(blob(path).isExecutable());
        // The same time in every copy lets Python keep its compiled files between runs.
        Files.setLastModifiedTime(file, written);
      }
      if (!repository.isBare()) {
        ObjectId head = repository.resolve("HEAD^{commit}");
        Map<String, Blob> latest =
            head == null ? Map.of() : Blob.allOf(repository, head, target.prefix());
        new WorkingFiles(folder)
            .copyTo(
                copy,
                destination,
                path ->
                    fetched.contains(path)
                        || (isUntracked(blobs.get(path)) && isUntracked(latest.get(path))));
      }
      var links = new Links(folder, destination, copy);
      for (String path : blobs.keySet()) {
        if (blob(path).isLink()) {
          links.add(path, Path.of(new String(read(path), UTF_8)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isUntracked(@Nullable Blob blob) {
    return blob == null || blob.isSubmodule();
  }

  /**
   * Whether the commit holds a Git LFS pointer, and the working tree a file of the size it names.
   */
  private boolean isFetchedByLfs(String path) {
    Path file = folder.resolve(path);
    return !repository.isBare()
        && LfsPointer.in(repository, blob(path))
            .filter(pointer -> pointer.size() == file.toFile().length())
            .isPresent()
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public void close() {
    repository.close();
  }
}
