package warpeval.repo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Quoting;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.snapshots.Snapshots;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** Repositories as they really come, through {@code start} and a scratch copy. */
class UnusualRepositoriesTest {
  private Sandbox box;

  @BeforeEach
  void repository(@TempDir Path root) {
    box = new Sandbox(root).withCandidate();
  }

  private Path copy(Path repo) {
    Path copy = box.folder.resolve("scratch/copy");
    assertThat(box.json("start", repo.toString()).at("/seams/0/symbol").asText())
        .isEqualTo("close_pairs");
    try (Snapshot snapshot = Snapshots.open(repo, null, false)) {
      snapshot.copyTo(new ScratchCopy(copy, copy.resolveSibling(""), path -> false));
    }
    return copy;
  }

  @Test
  void aSubmodulesFilesAreInTheCopy() {
    Sandbox library =
        new Sandbox(box.folder.resolve("library")).file("shapes.py", "SIDES = 3\n").commit();
    box.commit();
    Programs.git(
        box.repo,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        library.repo.toString(),
        "vendor/library");
    box.commit();
    assertThat(copy(box.repo).resolve("vendor/library/shapes.py")).hasContent("SIDES = 3");
    assertThat(box.run("status").out()).contains("at commit");
    box.file("notes.txt", "new");
    assertThat(copy(box.repo).resolve("vendor/library/shapes.py")).hasContent("SIDES = 3");
    Disk.delete(box.repo.resolve("notes.txt"));

    box.file("vendor/library/shapes.py", "SIDES = 4\n");
    assertThat(box.run("start", "sim").out()).contains("uncommitted changes (vendor/library)");
    Programs.git(box.repo.resolve("vendor/library"), "commit", "-qam", "a square");
    assertThat(copy(box.repo).resolve("vendor/library/shapes.py")).hasContent("SIDES = 4");
    assertThat(box.run("status").out()).contains("uncommitted changes (vendor/library)");
  }

  @Test
  void aFetchedLfsFileReplacesItsPointerAndAnUnfetchedOneStaysAPointer() {
    String pointer =
        "version https://git-lfs.github.com/spec/v1\noid sha256:"
            + Hashes.of("data")
            + "\nsize 4\n";
    box.file("fetched.bin", pointer)
        .file("absent.bin", pointer)
        .commit()
        .file("fetched.bin", "data");
    Path copy = copy(box.repo);
    assertThat(copy.resolve("fetched.bin")).hasContent("data");
    assertThat(copy.resolve("absent.bin")).hasContent(pointer);
    assertThat(box.run("status").out()).contains("at commit");
    box.file("fetched.bin", "edit");
    assertThat(box.run("start", "sim").out()).contains("uncommitted changes (fetched.bin)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void linksThatLoopOrLeadOutsideAreKeptAndNeverRead(boolean committed) throws IOException {
    Path outside = box.folder.resolve("outside.py");
    Disk.write(outside, Sandbox.ALL_PAIRS.replace("close_pairs", "secret"));
    Files.createSymbolicLink(box.repo.resolve("away.py"), outside);
    Files.createSymbolicLink(box.repo.resolve("self"), Path.of("self"));
    Files.createSymbolicLink(box.repo.resolve("up"), Path.of("."));
    if (committed) {
      box.commit();
    }
    assertThat(copy(box.repo).resolve("self")).isSymbolicLink();
    assertThat(box.run("status").out()).doesNotContain("secret");
  }

  @Test
  void namesNeedNotBeAscii() {
    Assumptions.assumeTrue(
        "UTF-8".equals(System.getProperty("sun.jnu.encoding")), "the locale is not UTF-8");
    box.file("données/粒子.py", "RAYON = 1\n").commit();
    assertThat(copy(box.repo).resolve("données/粒子.py")).hasContent("RAYON = 1");
  }

  @Test
  void aRepositoryWithNoCommitIsReadAsAFolder() {
    Programs.git(box.repo, "init", "-q");
    assertThat(copy(box.repo).resolve("contacts.py")).exists();
    assertThat(box.run("status").out()).contains("content hash");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--depth=1", "--filter=blob:none"})
  void aPartialCloneServesItsCheckedOutCommit(String option) {
    box.file("old.txt", "one").commit().file("old.txt", "two").commit();
    Programs.git(box.repo, "config", "uploadpack.allowFilter", "true");
    Programs.git(box.folder, "clone", "-q", option, box.repo.toUri().toString(), "partial");
    assertThat(copy(box.folder.resolve("partial")).resolve("old.txt")).hasContent("two");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update-index --split-index",
        "sparse-checkout set --cone --sparse-index kept",
        "sparse-checkout set --cone --no-sparse-index kept"
      })
  void anyKindOfIndexServesAndOnlyAnEditIsNoted(String command) {
    box.file("kept/a.py", "A = 1\n").file("away/b.py", "B = 1\n").commit();
    Programs.git(box.repo, command.split(" ", -1));
    assertThat(copy(box.repo).resolve("away/b.py")).hasContent("B = 1");
    assertThat(box.run("status").out()).doesNotContain("uncommitted");
    box.file("kept/a.py", "A = 2\n");
    assertThat(box.run("start", "sim").out()).contains("uncommitted changes (kept/a.py)");
    Disk.delete(box.repo.resolve("kept/a.py"));
    assertThat(box.run("start", "sim").out()).contains("uncommitted changes (kept/a.py)");
  }

  @Test
  void hooksAndFiltersNeverRun() {
    Path mark = box.folder.resolve("ran");
    box.file(".gitattributes", "* filter=marking\n").commit();
    String marking = "touch " + Quoting.shell(mark.toString());
    Stream.of("filter.marking.clean", "filter.marking.smudge", "core.fsmonitor")
        .forEach(key -> Programs.git(box.repo, "config", key, marking));
    for (String hook : List.of("post-checkout", "post-index-change", "reference-transaction")) {
      box.file(".git/hooks/" + hook, "#!/bin/sh\n" + marking + "\n");
      box.repo.resolve(".git/hooks/" + hook).toFile().setExecutable(true);
    }
    box.file("contacts.py", Sandbox.ALL_PAIRS + "\n");
    copy(box.repo);
    assertThat(mark).doesNotExist();
    Programs.git(box.repo, "add", "-A");
    assertThat(mark).exists();
  }
}
