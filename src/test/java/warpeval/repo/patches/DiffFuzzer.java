package warpeval.repo.patches;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import warpeval.fuzz.Fuzzer;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.testing.Edits;
import warpeval.testing.Sandbox;

/**
 * A handed-in patch. What is accepted must come out the same through the patch that is delivered.
 */
class DiffFuzzer implements Fuzzer {
  private Snapshot base;

  @Override
  public List<byte[]> seeds(Path folder) {
    Sandbox box =
        new Sandbox(folder.resolve(UUID.randomUUID().toString()))
            .withCandidate()
            .file("pkg/crlf.py", "a = 1\r\nb = 2\r\nc = 3")
            .file("pkg/né e.py", "\uFEFFimport os\n\n\nx = 1\n")
            .commit();
    base = Snapshots.open(box.repo, null, false);
    Edits edits =
        Edits.of(box.repo)
            .replace("contacts.py", "    offsets", "    import fast\n    offsets")
            .replace("pkg/crlf.py", "c = 3", "c = 4\r\nd = 5")
            .replace("pkg/né e.py", "x = 1", "x = 2")
            .write("pkg/new/__init__.py", "")
            .write("fast.py", "def pairs():\n    pass\n");
    return List.of(
        edits.gitDiff(),
        edits.output("git diff --color=always --no-prefix -U0"),
        edits.output("cd .. && diff -ruN -x .git sim edited"));
  }

  @Override
  public void read(byte[] input, Path folder) {
    Map<String, byte[]> files;
    try {
      files = HandedDiff.apply(base, input);
    } catch (Patches.Rejected refused) {
      assertThat(refused.getMessage()).isNotBlank();
      return;
    }
    if (!files.isEmpty()) {
      files
          .keySet()
          .forEach(path -> assertThat(folder.resolve(path).normalize()).startsWithRaw(folder));
      assertThat(Patches.apply(base, new PatchChanges(base, files).diff()))
          .usingRecursiveComparison()
          .isEqualTo(files);
    }
  }
}
