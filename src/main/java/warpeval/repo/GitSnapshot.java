package warpeval.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.protocol.target.Target;

/** One commit of a repository, or of a folder in it. Hooks and filters never run. */
final class GitSnapshot implements Snapshot {
  private static final int LONGEST_LFS_POINTER = 1024;
  private static final Pattern LFS_POINTER =
      Pattern.compile("version \\S*git-lfs\\S*\n.*\nsize (\\d+)\n", Pattern.DOTALL);

  private record Blob(ObjectId id, FileMode mode) {}

  private final Repository repository;
  private final Path folder;
  private final Target target;
  private final SortedMap<String, Blob> blobs;
  private final List<String> paths;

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
            List.of());
    blobs = blobsOf(commit);
    paths =
        blobs.keySet().stream()
            .filter(path -> !blob(path).mode().equals(FileMode.SYMLINK))
            .toList();
  }

  /** Empty when no commit that JGit can read has files in the folder. */
  static Optional<Snapshot> open(Path folder, String revision) {
    QuietGit.install();
    try {
      FileRepositoryBuilder builder = new FileRepositoryBuilder().findGitDir(folder.toFile());
      if (builder.getGitDir() == null) {
        return Optional.empty();
      }
      Repository repository = builder.build();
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

  private SortedMap<String, Blob> blobsOf(ObjectId commit) throws IOException {
    SortedMap<String, Blob> found = new TreeMap<>();
    try (var walk = new TreeWalk(repository)) {
      walk.addTree(repository.parseCommit(commit).getTree());
      walk.setRecursive(true);
      if (!target.prefix().isEmpty()) {
        walk.setFilter(PathFilter.create(target.prefix()));
      }
      while (walk.next()) {
        String path = walk.getPathString();
        if (!walk.getFileMode().equals(FileMode.GITLINK)
            && path.startsWith(target.prefix())
            && WorkingFiles.staysInside(path)) {
          found.put(
              path.substring(target.prefix().length()),
              new Blob(walk.getObjectId(0), walk.getFileMode()));
        }
      }
    }
    return found;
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
    if (repository.isBare()) {
      return List.of();
    }
    Optional<DirCache> index = index();
    return paths.stream()
        .filter(path -> path.endsWith(".py") && differsOnDisk(path, index))
        .findFirst()
        .map(
            path ->
                List.of(
                    "The working tree differs from the commit that was read ("
                        + path
                        + "). --worktree reads it instead."))
        .orElse(List.of());
  }

  /** JGit reads neither a split index nor a sparse one. Every file is then compared. */
  private Optional<DirCache> index() {
    try {
      return Optional.of(repository.readDirCache());
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** JGit's own status would run the repository's filters. */
  private boolean differsOnDisk(String path, Optional<DirCache> index) {
    Path file = folder.resolve(path);
    if (!Files.isRegularFile(file)) {
      // A sparse checkout leaves files out, and has changed none by that.
      return !Files.exists(repository.getDirectory().toPath().resolve("info/sparse-checkout"));
    }
    if (index.isPresent()) {
      DirCacheEntry entry = index.get().getEntry(target.prefix() + path);
      if (entry == null || !entry.getObjectId().equals(blob(path).id())) {
        return true;
      }
      Instant modified = Disk.unchecked(() -> Files.getLastModifiedTime(file)).toInstant();
      if (modified.equals(entry.getLastModifiedInstant())) {
        return false;
      }
    }
    return !TextFiles.decode(Disk.bytes(file)).equals(TextFiles.decode(read(path)));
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
        file.toFile().setExecutable(blob(path).mode().equals(FileMode.EXECUTABLE_FILE));
        // The same time in every copy lets Python keep its compiled files between runs.
        Files.setLastModifiedTime(file, written);
      }
      if (!repository.isBare()) {
        ObjectId head = repository.resolve("HEAD^{commit}");
        Set<String> tracked = head == null ? Set.of() : blobsOf(head).keySet();
        new WorkingFiles(folder)
            .copyTo(
                copy,
                destination,
                path ->
                    fetched.contains(path)
                        || (!blobs.containsKey(path) && !tracked.contains(path)));
      }
      var links = new Links(folder, destination, copy);
      for (String path : blobs.keySet()) {
        if (blob(path).mode().equals(FileMode.SYMLINK)) {
          links.add(path, Path.of(new String(read(path), UTF_8)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Whether the commit holds a Git LFS pointer, and the working tree a file of the size it names.
   */
  private boolean isFetchedByLfs(String path) {
    if (repository.isBare() || size(path) > LONGEST_LFS_POINTER) {
      return false;
    }
    Matcher pointer = LFS_POINTER.matcher(new String(read(path), UTF_8));
    return pointer.matches()
        && Files.isRegularFile(folder.resolve(path), LinkOption.NOFOLLOW_LINKS)
        && pointer.group(1).equals(String.valueOf(folder.resolve(path).toFile().length()));
  }

  @Override
  public void close() {
    repository.close();
  }
}
