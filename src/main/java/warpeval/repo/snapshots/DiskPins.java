package warpeval.repo.snapshots;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.jspecify.annotations.Nullable;
import warpeval.io.Quoting;
import warpeval.io.UserError;
import warpeval.protocol.target.Target;
import warpeval.repo.QuietGit;
import warpeval.repo.Snapshot;
import warpeval.repo.worktree.DiskFile;
import warpeval.repo.worktree.FileList;
import warpeval.repo.worktree.FileList.Entry;
import warpeval.repo.worktree.FileList.Kind;
import warpeval.repo.worktree.WorkingTree;

/** Pins a working tree by its content, and finds that content again, here or in a copy. */
final class DiskPins {
  private static final int MOST_NOTED = 2;
  private static final int MOST_NAMED = 10;

  private DiskPins() {}

  /** The snapshot takes over the repository. */
  static Snapshot pin(Path folder, Target base, Repository repository, WorkingTree tree) {
    var content = new PinnedContent(folder, repository);
    List<Entry> entries = new ArrayList<>();
    List<Entry> unread = new ArrayList<>();
    try (ObjectReader reader = repository.newObjectReader()) {
      tree.files()
          .forEach(
              (path, file) -> {
                content.saw(path, file);
                Optional<ObjectId> blob = tree.blobOf(path, reader);
                if (blob.isPresent()) {
                  entries.add(new Entry(file.kind(), path, file.size(), blob.get().name(), null));
                } else {
                  unread.add(new Entry(file.kind(), path, file.size(), null, file.micros()));
                }
              });
    }
    entries.addAll(unread);
    for (Entry entry :
        PinnedContent.worthHolding(
            unread, path -> tree.isCommitted(path) && tree.changed().contains(path))) {
      byte[] bytes = requireNonNull(tree.files().get(entry.path())).content();
      entries.add(new Entry(entry.kind(), entry.path(), bytes.length, content.hold(bytes), null));
    }
    tree.deleted().forEach(path -> entries.add(new Entry(Kind.DELETED, path, 0, null, null)));
    tree.submodules()
        .forEach((path, id) -> entries.add(new Entry(Kind.SUBMODULE, path, 0, id.name(), null)));
    FileList list = FileList.of(entries);
    return new DiskSnapshot(
        folder,
        new Target(
            base.name(), /* commit= */ list.hash(), false, base.prefix(), List.of(), base.commit()),
        list,
        content,
        tree.changed().isEmpty()
            ? List.of()
            : List.of(
                "The files on disk are evaluated, with their uncommitted changes ("
                    + some(tree.changed(), MOST_NOTED)
                    + "). --rev HEAD evaluates the last commit."));
  }

  /** The first time, it also hashes the files that {@code start} did not read. */
  static Snapshot reopen(Path folder, Target target, Path kept) {
    FileList stored = list(Snapshots.listIn(kept), target);
    var content = new PinnedContent(folder, repositoryOf(folder)).keptIn(kept);
    FileList list =
        FileList.of(stored.entries().values().parallelStream().map(content::hashed).toList());
    List<String> lost =
        list.withContent().parallelStream()
            .filter(entry -> !content.isSafe(entry) && !content.isOnDisk(entry))
            .map(Entry::path)
            .toList();
    if (!lost.isEmpty()) {
      content.close();
      throw changed(lost);
    }
    var snapshot = new DiskSnapshot(folder, target, list, content, List.of());
    if (!list.equals(stored)) {
      snapshot.keepIn(kept);
    }
    return snapshot;
  }

  /** Takes a folder for the target if it has every listed file. Others may lie beside them. */
  static Snapshot recognize(Path folder, Target target, Path listFile) {
    FileList list = list(listFile, target);
    var content = new PinnedContent(folder, repositoryOf(folder));
    List<String> differing =
        list.entries().values().parallelStream()
            .flatMap(entry -> difference(folder, entry, content).stream())
            .toList();
    if (!differing.isEmpty()) {
      content.close();
      throw new UserError(
          folder
              + " differs from the files that were evaluated, uncommitted changes included: "
              + some(differing, MOST_NAMED)
              + ". Make them as they were where the evaluation began, or run `start` to evaluate"
              + " these.");
    }
    List<Entry> notInGit =
        list.withContent().stream().filter(each -> !content.isSafe(each)).toList();
    PinnedContent.worthHolding(notInGit, path -> false)
        .forEach(entry -> content.read(entry).ifPresent(content::hold));
    return new DiskSnapshot(folder, target, list, content, List.of());
  }

  private static Optional<String> difference(Path folder, Entry entry, PinnedContent content) {
    Path place = folder.resolve(entry.path());
    boolean same =
        switch (entry.kind()) {
          case SUBMODULE -> true;
          case DELETED -> DiskFile.at(place).isEmpty();
          case FILE, EXECUTABLE, LINK -> content.isOnDisk(entry);
        };
    if (same) {
      return Optional.empty();
    }
    String how =
        entry.kind() == Kind.DELETED
            ? " had been deleted"
            : Files.exists(place, LinkOption.NOFOLLOW_LINKS) ? " has other content" : " is missing";
    return Optional.of(entry.path() + how);
  }

  /** Checks each file only when it is read. */
  static Snapshot unchecked(Path folder, Target target, Path listFile) {
    FileList list = list(listFile, target);
    return new DiskSnapshot(
        folder, target, list, new PinnedContent(folder, repositoryOf(folder)), List.of());
  }

  /** How many of the listed files have something in their place. */
  static long presentIn(Path folder, Target target, Path listFile) {
    return list(listFile, target).withContent().stream()
        .filter(entry -> Files.exists(folder.resolve(entry.path()), LinkOption.NOFOLLOW_LINKS))
        .count();
  }

  private static FileList list(Path file, Target target) {
    return FileList.read(file, target.commit())
        .orElseThrow(
            () ->
                new UserError(
                    file
                        + ", which lists the evaluated files, is missing or damaged. Copy it from"
                        + " a whole report, or run `start` again."));
  }

  /** Git only spares copies here, so a folder serves without it. */
  private static @Nullable Repository repositoryOf(Path folder) {
    QuietGit.install();
    try {
      FileRepositoryBuilder builder = new FileRepositoryBuilder().findGitDir(folder.toFile());
      return builder.getGitDir() == null ? null : builder.build();
    } catch (IOException | IllegalArgumentException unreadable) {
      return null;
    }
  }

  static UserError changed(List<String> paths) {
    return new UserError(
        some(paths, MOST_NAMED)
            + " changed since `start`. Restore what was evaluated, or run `start` again; have git"
            + " ignore a file that must be free to change.");
  }

  static String some(Collection<String> names, int most) {
    return names.stream().limit(most).map(Quoting::oneLine).collect(joining(", "))
        + (names.size() > most ? " and " + (names.size() - most) + " more" : "");
  }
}
