package warpeval.repo.worktree;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import warpeval.io.Disk;
import warpeval.repo.copies.WorkingFiles;
import warpeval.repo.worktree.FileList.Kind;

/** The files on disk that git does not ignore, and how they differ from a commit. */
public final class WorkingTree {
  private final Repository repository;
  private final Path folder;
  private final String prefix;
  private final SortedMap<String, Blob> committed;
  private final boolean withIgnoredCode;
  private final GitIndex index;
  private final IgnoreRules rules;
  private final SortedSet<String> tracked = new TreeSet<>();

  /** Our own output may be sent to a file in the target. */
  private final Set<Path> outputs = new HashSet<>();

  private final List<String> found = new ArrayList<>();
  private final Set<String> passedOver = new HashSet<>();

  /** Those that are taken, though they are no change of this repository. */
  private final Set<String> extras = new HashSet<>();

  private final SortedMap<String, DiskFile> files = new TreeMap<>();
  private final SortedSet<String> changed = new TreeSet<>();
  private final SortedSet<String> deleted = new TreeSet<>();
  private final SortedMap<String, ObjectId> submodules = new TreeMap<>();

  public WorkingTree(
      Repository repository,
      Path folder,
      String prefix,
      SortedMap<String, Blob> committed,
      boolean withIgnoredCode) {
    this.repository = repository;
    this.folder = folder;
    this.prefix = prefix;
    this.committed = committed;
    this.withIgnoredCode = withIgnoredCode;
    index = new GitIndex(repository, prefix);
    rules = new IgnoreRules(repository.getWorkTree().toPath(), repository, System.getenv());
    tracked.addAll(committed.keySet());
    tracked.addAll(index.paths());
    for (String stream : List.of("/proc/self/fd/1", "/proc/self/fd/2")) {
      if (Files.isRegularFile(Path.of(stream))) {
        outputs.add(Disk.unchecked(() -> Files.readSymbolicLink(Path.of(stream))));
      }
    }
    visit(folder, "");
    found.parallelStream()
        .collect(Collectors.toConcurrentMap(path -> path, this::lookAt))
        .forEach(
            (path, file) ->
                file.ifPresentOrElse(seen -> files.put(path, seen), () -> passedOver.add(path)));
    changed.addAll(
        files.keySet().parallelStream()
            .filter(path -> !extras.contains(path) && isChanged(path))
            .toList());
    List<String> gone = committed.keySet().stream().filter(this::isDeleted).toList();
    deleted.addAll(gone);
    changed.addAll(gone);
  }

  public SortedMap<String, DiskFile> files() {
    return files;
  }

  /** What is new, edited or deleted. */
  public SortedSet<String> changed() {
    return changed;
  }

  public SortedSet<String> deleted() {
    return deleted;
  }

  /** Those that have not changed, with their commits. The others' files are among the rest. */
  public SortedMap<String, ObjectId> submodules() {
    return submodules;
  }

  public boolean isCommitted(String path) {
    return committed.containsKey(path);
  }

  /** The file's blob, if git has its very bytes: a filter or other line ends change the size. */
  public Optional<ObjectId> blobOf(String path, ObjectReader reader) {
    Blob blob = committed.get(path);
    try {
      return blob != null
              && !changed.contains(path)
              && reader.getObjectSize(blob.id(), Constants.OBJ_BLOB)
                  == requireNonNull(files.get(path)).size()
          ? Optional.of(blob.id())
          : Optional.empty();
    } catch (IOException notFetched) {
      return Optional.empty();
    }
  }

  private void visit(Path directory, String lead) {
    for (Path entry : Disk.list(directory)) {
      String path = lead + Disk.name(entry);
      if (WorkingFiles.isGenerated(Disk.name(entry))
          || outputs.contains(entry)
          || !canBeNamed(path)) {
        passedOver.add(path);
      } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        visitFolder(entry, path);
      } else if (tracked.contains(path) || !rules.ignores(prefix + path, false)) {
        found.add(path);
      } else if (withIgnoredCode && isCode(path)) {
        extras.add(path);
        found.add(path);
      }
    }
  }

  private Optional<DiskFile> lookAt(String path) {
    return DiskFile.at(folder.resolve(path))
        .filter(file -> file.kind() != Kind.LINK || !WorkingFiles.isEnvironment(file.place()));
  }

  private void visitFolder(Path entry, String path) {
    Blob blob = committed.get(path);
    if (!Files.isReadable(entry)
        || WorkingFiles.isEnvironment(entry)
        || WorkingFiles.isReport(entry)) {
      passedOver.add(path);
    } else if (blob != null && blob.isSubmodule()) {
      passedOver.add(path);
      visitSubmodule(entry, path, blob.id());
    } else if (withIgnoredCode
        // '0' is the character after '/'.
        || !tracked.subSet(path + "/", path + "0").isEmpty()
        || !rules.ignores(prefix + path, true)) {
      visit(entry, path + "/");
    }
  }

  private void visitSubmodule(Path entry, String path, ObjectId commit) {
    if (!Files.exists(entry.resolve(Constants.DOT_GIT))) {
      submodules.put(path, commit);
      return;
    }
    try (Repository own =
        new FileRepositoryBuilder().setWorkTree(entry.toFile()).setMustExist(true).build()) {
      var tree = new WorkingTree(own, entry, "", Blob.allOf(own, commit, ""), withIgnoredCode);
      if (!tree.changed.isEmpty()) {
        changed.add(path);
      }
      if (tree.changed.isEmpty() && !withIgnoredCode) {
        submodules.put(path, commit);
      } else {
        tree.files.forEach((inner, file) -> files.put(path + "/" + inner, file));
        tree.files.keySet().forEach(inner -> extras.add(path + "/" + inner));
        tree.deleted.forEach(inner -> deleted.add(path + "/" + inner));
        tree.submodules.forEach((inner, id) -> submodules.put(path + "/" + inner, id));
      }
    } catch (IOException | IllegalArgumentException lacksThatCommit) {
      visit(entry, path + "/");
    }
  }

  public static boolean isCode(String path) {
    return path.endsWith(".py") || path.endsWith(".ipynb");
  }

  /** Java cannot spell a name that the locale's encoding lacks. */
  private boolean canBeNamed(String path) {
    try {
      return !folder.resolve(path).toString().contains("\uFFFD");
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private boolean isChanged(String path) {
    DiskFile file = requireNonNull(files.get(path));
    Blob blob = committed.get(path);
    if (blob == null || !hasKindOf(blob, file)) {
      return true;
    }
    if (index.vouchesFor(path, blob, file)) {
      return false;
    }
    Optional<LfsPointer> pointer = LfsPointer.in(repository, blob);
    if (pointer.isPresent() && pointer.get().size() == file.size()) {
      return !pointer.get().sha256().equals(Digests.lfs(file.place()));
    }
    if (file.size() > DiskFile.SMALL_BYTES) {
      return index.sawAnotherSize(path, blob, file) || !file.id().equals(blob.id().name());
    }
    // Other line ends are git's own doing only if it saw the file at this size.
    return !file.id().equals(blob.id().name())
        && (index.sawAnotherSize(path, blob, file) || file.contentAs(blob.id().name()).isEmpty());
  }

  private boolean hasKindOf(Blob blob, DiskFile file) {
    if (blob.isLink() || file.kind() == Kind.LINK) {
      return blob.isLink() && (file.kind() == Kind.LINK || !trusts("symlinks"));
    }
    return blob.isExecutable() == (file.kind() == Kind.EXECUTABLE) || !trusts("fileMode");
  }

  private boolean trusts(String setting) {
    return repository.getConfig().getBoolean("core", setting, true);
  }

  private boolean isDeleted(String path) {
    return !files.containsKey(path)
        && WorkingFiles.andFolders(path).noneMatch(passedOver::contains)
        && Stream.of(path.split("/", -1)).noneMatch(WorkingFiles::isGenerated)
        && canBeNamed(path)
        && !index.leavesOut(path);
  }
}
