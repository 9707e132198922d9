package warpeval.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.patches.PatchMerge;
import warpeval.repo.patches.Patches;
import warpeval.repo.snapshots.Snapshots;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

class SnapshotsTest {
  private Sandbox box;

  @BeforeEach
  void repository(@TempDir Path root) {
    box =
        new Sandbox(root)
            .file("pack/a.py", "first\n")
            .file("b.py", "b\n")
            .file(".gitignore", "*.dat\n")
            .commit();
  }

  private static String text(Snapshot snapshot, String path) {
    return new String(snapshot.read(path), UTF_8);
  }

  @Test
  void aNamedCommitIsReadAndUncommittedChangesAreNoted() {
    try (Snapshot clean = Snapshots.open(box.repo, null, false)) {
      assertThat(clean.notices()).isEmpty();
    }
    box.file("pack/a.py", "second\n");
    try (Snapshot head = Snapshots.open(box.repo, "HEAD", false);
        Snapshot disk = Snapshots.open(box.repo, null, true)) {
      assertThat(text(head, "pack/a.py")).isEqualTo("first\n");
      assertThat(head.notices()).singleElement().asString().contains("pack/a.py", "Without --rev");
      assertThat(text(disk, "pack/a.py")).isEqualTo("second\n");
      assertThat(disk.target().inGit()).isFalse();
    }
  }

  @Test
  void bareClonesLinkedWorktreesAndUrlsGiveTheSameCommit() {
    Programs.git(box.folder, "clone", "-q", "--bare", "sim", "bare.git");
    Programs.git(box.repo, "worktree", "add", "-q", "--detach", "../linked");
    Path cloned =
        Snapshots.cloneInto(
            box.repo.toUri().toString().replace("%20", " "), box.folder.resolve("cloned"));
    for (Path place :
        List.of(box.folder.resolve("bare.git"), box.folder.resolve("linked"), cloned)) {
      try (Snapshot snapshot = Snapshots.open(place, null, false)) {
        assertThat(snapshot.target().commit())
            .isEqualTo(Programs.git(box.repo, "rev-parse", "HEAD").strip());
        assertThat(snapshot.paths()).containsExactly(".gitignore", "b.py", "pack/a.py");
      }
    }
  }

  @Test
  void aCopyHasThePinnedFilesAndTheUntrackedOnesAndItsLinksStayInside() throws IOException {
    Files.createSymbolicLink(box.repo.resolve("link"), box.repo.resolve("pack"));
    box.commit()
        .file("pack/a.py", "changed\n")
        .file("data/big.dat", "ignored")
        .file("new.py", "untracked");
    Path copy = box.folder.resolve("scratch/copy");
    try (Snapshot snapshot = Snapshots.open(box.repo, "HEAD", false)) {
      snapshot.copyTo(new ScratchCopy(copy, copy.resolveSibling(""), path -> false));
    }
    assertThat(copy.resolve("link/a.py")).hasContent("first");
    assertThat(copy.resolve("data/big.dat")).hasContent("ignored");
    assertThat(copy.resolve("new.py")).exists();
    assertThat(copy.resolve(".git")).doesNotExist();
  }

  @Test
  void patchesOfNeighbouringLinesAreAppliedTogetherEachOnce() {
    box.file("c.py", "head\none\ntwo").commit();
    try (Snapshot snapshot = Snapshots.open(box.repo, null, false)) {
      List<byte[]> patches =
          Stream.of("same\nhead\none\nimport b\n  two", "same\nhead\n  one\ncall\ntwo")
              .map(text -> new TreeMap<>(Map.of("c.py", text.getBytes(UTF_8))))
              .map(files -> Patches.between(snapshot, files))
              .toList();
      assertThat(PatchMerge.apply(snapshot, patches).get("c.py"))
          .asString(UTF_8)
          .isEqualTo("same\nhead\n  one\ncall\nimport b\n  two");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"one\ntwo\n", "one\r\ntwo\r\n", "one\ntwo", "\uFEFFcafé\n"})
  void aPatchOfASubfolderGivesTheSameBytesHereAndInGit(String before) {
    box.file("pack/my file.py", before).commit();
    byte[] after = ("zero\r\n" + before).getBytes(UTF_8);
    byte[] patch;
    try (Snapshot folder = Snapshots.open(box.repo.resolve("pack"), null, false)) {
      patch =
          Patches.between(
              folder,
              new TreeMap<>(Map.of("my file.py", after, "new.py", "new\n".getBytes(UTF_8))));
      assertThat(Patches.apply(folder, patch).get("my file.py")).isEqualTo(after);
    }
    Disk.write(box.folder.resolve("p.patch"), patch);
    Programs.git(box.repo, "apply", "../p.patch");
    assertThat(box.repo.resolve("pack/my file.py")).hasBinaryContent(after);
    try (Snapshot changed = Snapshots.open(box.repo, null, true)) {
      assertThatThrownBy(() -> Patches.apply(changed, patch)).isInstanceOf(Patches.Rejected.class);
    }
  }
}
