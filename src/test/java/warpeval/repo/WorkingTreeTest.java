package warpeval.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.protocol.target.Target;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.patches.Patches;
import warpeval.repo.snapshots.Snapshots;
import warpeval.repo.worktree.DiskFile;
import warpeval.repo.worktree.IgnoreRules;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** Which trees count as changed, and what a scratch copy of one holds. */
class WorkingTreeTest {
  private Sandbox box;
  private Path kept;

  @BeforeEach
  void repository(@TempDir Path root) {
    box =
        new Sandbox(root)
            .file("pack/a.py", "one\ntwo\n")
            .file("size.json", "50\n")
            .file("other.json", "70\n")
            .file(".gitignore", "*.dat\nbuild/\n!wanted.dat\n");
    shell("ln -s size.json link");
    box.commit();
    kept = box.folder.resolve("kept");
  }

  private void shell(String command) {
    Programs.run(box.repo, Map.of(), "sh", "-ec", command);
  }

  private Target pin() {
    try (Snapshot snapshot = Snapshots.open(box.repo, null, false)) {
      snapshot.keepIn(kept);
      return snapshot.target();
    }
  }

  private Snapshot reopen(Target target) {
    return Snapshots.reopen(box.repo, target, List.of(), Map.of(), kept);
  }

  private Path copyOf(Snapshot snapshot) {
    Path copy = box.folder.resolve("scratch/copy");
    snapshot.copyTo(new ScratchCopy(copy, copy.resolveSibling(""), path -> false));
    return copy;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo 99 > size.json                                       | size.json
          echo 99 > size.json; git add size.json                    | size.json
          cp -p size.json ../t; echo 99 > size.json; touch -r ../t size.json | size.json
          rm size.json                                              | size.json
          git mv size.json n.json                                   | n.json, size.json
          chmod +x size.json                                        | size.json
          ln -sf other.json link                                    | link
          rm link; cp size.json link                                | link
          rm -r pack; echo > pack                                   | pack, pack/a.py
          echo > pack/new.txt                                       | pack/new.txt
          echo > wanted.dat                                         | wanted.dat
          echo > forced.dat; git add -f forced.dat                  | forced.dat
          printf '50\\r\\n' > size.json                             | size.json
          git update-index --assume-unchanged size.json; echo 9 > size.json | size.json
          touch a b c d                                             | a, b and 2 more
          """)
  void aChangeOfAnyKindMakesTheDiskTheTarget(String command, String named) {
    shell(command);
    try (Snapshot snapshot = Snapshots.open(box.repo, null, false)) {
      assertThat(snapshot.target().base())
          .isEqualTo(Programs.git(box.repo, "rev-parse", "HEAD").strip());
      assertThat(snapshot.notices())
          .singleElement()
          .asString()
          .contains("(" + named + ")", "--rev HEAD");
      shell("diff -r -x .git -x link . '" + copyOf(snapshot) + "'");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "touch size.json; mkdir empty",
        "echo > big.dat; mkdir build; echo > build/wanted.dat",
        "mkdir out; echo '*' > out/.gitignore; echo > out/a.txt",
        "echo mine > .git/info/exclude; echo > pack/mine",
        "echo mine > ../rules; git config core.excludesFile \"$PWD/../rules\"; echo > mine",
        "mkdir pack/__pycache__; echo > pack/__pycache__/a.pyc",
        "mkdir env; touch env/pyvenv.cfg env/site.py; ln -s env .venv",
        "mkdir report; touch report/warp-evaluation-report.md report/report.json",
        "git config core.fileMode false; chmod +x size.json",
        "echo 99 > size.json; git add size.json; echo 50 > size.json",
        "git config core.autocrlf true; rm size.json; git checkout -q .; touch size.json"
      })
  void whatIsNoChangeLeavesTheCommit(String command) {
    shell(command);
    try (Snapshot snapshot = Snapshots.open(box.repo, null, false)) {
      assertThat(snapshot.target().inGit()).isTrue();
      assertThat(snapshot.notices()).isEmpty();
    }
  }

  @Test
  void theUsersOwnIgnoreFileCounts() {
    Map<String, String> user = Map.of("HOME", box.folder.toString());
    Disk.write(box.folder.resolve(".config/git/ignore"), "*.swp\n");
    assertThat(new IgnoreRules(box.repo, null, user).ignores("pack/a.swp", false)).isTrue();
    Disk.write(box.folder.resolve(".gitconfig"), "[include]\npath = more\n");
    Disk.write(box.folder.resolve("more"), "[core]\nexcludesfile = ~/mine\n");
    Disk.write(box.folder.resolve("mine"), ".idea/\n");
    assertThat(new IgnoreRules(box.repo, null, user).ignores(".idea/a.xml", false)).isTrue();
    assertThat(new IgnoreRules(box.repo, null, user).ignores("pack/a.swp", false)).isFalse();
  }

  @Test
  void aChangeOutsideTheTargetsFolderDoesNotCount() {
    box.file("size.json", "99\n").file("pack/big.dat", "");
    try (Snapshot snapshot = Snapshots.open(box.repo.resolve("pack"), null, false)) {
      assertThat(snapshot.target().inGit()).isTrue();
    }
  }

  @Test
  void laterEditsAndCommitsNeverChangeAPinnedFile() {
    shell("echo 99 > size.json; echo go > go.sh; chmod +x go.sh; rm other.json; mkdir out");
    shell("ln -sf go.sh link");
    Target target = pin();
    shell("git checkout -q .; rm -r go.sh pack; echo > pack; echo > new.py; echo new > big.dat");
    box.commit();
    try (Snapshot snapshot = reopen(target)) {
      Path copy = copyOf(snapshot);
      assertThat(Disk.list(copy))
          .extracting(Disk::name)
          .containsExactly(
              ".gitignore", "big.dat", "go.sh", "link", "new.py", "out", "pack", "size.json");
      assertThat(copy.resolve("size.json")).hasContent("99");
      assertThat(copy.resolve("pack/a.py")).hasContent("one\ntwo");
      assertThat(copy.resolve("link")).isSymbolicLink().isExecutable().hasContent("go");
    }
  }

  @Test
  void theHashFollowsTheContentOfAnyFile() {
    box.file("size.json", "98\n");
    Target first = pin();
    box.file("size.json", "99\n");
    assertThat(pin().commit()).isNotEqualTo(first.commit());
    box.file("size.json", "98\n").commit();
    try (Snapshot committed = Snapshots.open(box.repo, null, true)) {
      assertThat(committed.target().commit()).isEqualTo(first.commit());
    }
  }

  @Test
  void largeDataIsNotCopiedAndItsChangeStopsTheWork() {
    var data = new byte[(int) DiskFile.SMALL_BYTES + 1];
    Path file = box.repo.resolve("points.npy");
    Disk.write(file, data);
    Target target = pin();
    assertThat(Disk.list(kept)).allMatch(each -> each.toFile().length() < 1000);
    reopen(target).close();
    shell("touch points.npy");
    try (Snapshot snapshot = reopen(target)) {
      assertThat(copyOf(snapshot).resolve("points.npy")).hasSize(data.length);
      data[data.length / 2] = 1;
      Disk.write(file, data);
      assertThatThrownBy(() -> copyOf(snapshot)).hasMessageContaining("points.npy changed");
    }
    assertThatThrownBy(() -> reopen(target))
        .isInstanceOf(UserError.class)
        .hasMessageContaining("points.npy changed");
    assertThatThrownBy(
            () -> Snapshots.recognize(box.repo, target, List.of(), Snapshots.listIn(kept)))
        .hasMessageContaining("points.npy has other content");
  }

  @Test
  void aPatchAppliesToACrlfCheckoutAndItsFilesAreKnownWithOtherLineEnds() {
    shell("git config core.autocrlf true; rm pack/a.py; git checkout -q .; echo 99 > size.json");
    Target target = pin();
    box.commit();
    Programs.git(box.folder, "clone", "-q", "sim", "unix");
    byte[] after = "one\r\nthree\r\n".getBytes(UTF_8);
    try (Snapshot there =
        Snapshots.recognize(
            box.folder.resolve("unix"), target, List.of(), Snapshots.listIn(kept))) {
      assertThat(copyOf(there).resolve("pack/a.py")).content().isEqualTo("one\r\ntwo\r\n");
      Disk.write(
          box.folder.resolve("p.patch"),
          Patches.between(there, new TreeMap<>(Map.of("pack/a.py", after))));
    }
    Programs.git(box.repo, "apply", "../p.patch");
    assertThat(box.repo.resolve("pack/a.py")).hasBinaryContent(after);
  }

  @Test
  void anyNameSurvivesTheList() {
    String name = "a \"b\"\n\\c.txt";
    box.file(name, "odd");
    try (Snapshot snapshot = reopen(pin())) {
      assertThat(snapshot.read(name)).asString(UTF_8).isEqualTo("odd");
    }
  }

  @Test
  void worktreeAlsoReadsIgnoredCodeAndNeedsNoGitData() {
    box.file("build/made.py", "").file("build/made.o", "");
    try (Snapshot snapshot = Snapshots.open(box.repo, null, true)) {
      assertThat(snapshot.paths()).contains("build/made.py").doesNotContain("build/made.o");
      assertThat(snapshot.notices()).isEmpty();
    }
    box.file(".git/config", "[broken");
    try (Snapshot snapshot = Snapshots.open(box.repo, null, true)) {
      assertThat(Files.exists(copyOf(snapshot).resolve("size.json"))).isTrue();
    }
  }
}
