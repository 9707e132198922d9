package warpeval.repo.patches;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.testing.Edits;
import warpeval.testing.Sandbox;

class HandedDiffTest {
  private static final String BEFORE =
      "import math\n\n\ndef área(r):\n    return r * r\n\n\n# end\n";
  private static final String AFTER = BEFORE.replace("r * r", "math.pi * r * r");

  private Sandbox box;

  @BeforeEach
  void target(@TempDir Path root) {
    box = new Sandbox(root).file("pkg/shape.py", BEFORE).file("notes.md", "hello").commit();
  }

  private Edits edited() {
    return Edits.of(box.repo)
        .write("pkg/shape.py", AFTER)
        .write("pkg/new/fast.py", "é = 1")
        .write("pkg/new/__init__.py", "");
  }

  private Map<String, String> applied(Path target, byte[] diff) {
    try (Snapshot base = Snapshots.open(target, null, false)) {
      Map<String, String> texts = new TreeMap<>();
      HandedDiff.apply(base, diff)
          .forEach((path, bytes) -> texts.put(path, new String(bytes, UTF_8)));
      return texts;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git add -AN && git diff",
        "git add -AN && git diff --no-prefix -U0",
        "git add -AN && git diff --color=always",
        "git add -A && git -c user.name=a -c user.email=a@b commit -qm x && git format-patch -1"
            + " --stdout",
        "diff -ruN -x .git ../sim .",
        "cd .. && diff -ruN -x .git sim edited",
        "diff -ruN -x .git \"$PWD/../sim\" \"$PWD\"",
        "diff -u ../sim/pkg/shape.py pkg/shape.py; diff -u /dev/null pkg/new/fast.py"
      })
  void everyUsualWayToMakeADiffGivesTheSameFiles(String command) {
    assertThat(applied(box.repo, edited().output(command)))
        .containsEntry("pkg/shape.py", AFTER)
        .containsEntry("pkg/new/fast.py", "é = 1");
  }

  @Test
  void everyUsualWayToSaveItGivesTheSameFiles() {
    String diff = new String(edited().gitDiff(), UTF_8);
    String windows = "\uFEFF" + diff.replace("\n", "\r\n");
    List<byte[]> saved =
        List.of(
            windows.getBytes(UTF_8),
            windows.getBytes(StandardCharsets.UTF_16LE),
            windows.getBytes(StandardCharsets.UTF_16BE),
            diff.replaceAll(" +\n", "\n").strip().getBytes(UTF_8),
            ("Here it is:\n```diff\n" + diff + "```\n- done\n").getBytes(UTF_8));
    assertThat(saved)
        .allSatisfy(
            bytes ->
                assertThat(applied(box.repo, bytes))
                    .isEqualTo(
                        Map.of(
                            "pkg/shape.py",
                            AFTER,
                            "pkg/new/fast.py",
                            "é = 1",
                            "pkg/new/__init__.py",
                            "")));
  }

  @Test
  void aFileKeepsItsOwnLineEnds() {
    byte[] diff = edited().gitDiff();
    box.file("pkg/shape.py", BEFORE.replace("\n", "\r\n")).commit();
    assertThat(applied(box.repo, diff)).containsEntry("pkg/shape.py", AFTER.replace("\n", "\r\n"));
  }

  @Test
  void aNewFileThatLostItsNameLinesIsNamedByGitsHeader() {
    byte[] diff = edited().output("git add -AN && git diff | sed '/^--- .dev/,+1d'");
    assertThat(applied(box.repo, diff)).isEqualTo(applied(box.repo, edited().gitDiff()));
  }

  @Test
  void aTargetInAFolderOfItsRepositoryTakesOnlyItsOwnFiles() {
    Path folder = box.repo.resolve("pkg");
    assertThat(applied(folder, edited().gitDiff())).containsEntry("shape.py", AFTER);
    assertThatThrownBy(() -> applied(folder, edited().write("notes.md", "bye").gitDiff()))
        .hasMessageContaining("b/notes.md is outside the target");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "git add -AN && git diff | sed 's,/pkg/new/,/../,g' # is outside the target",
        "git add -AN && git diff | sed 's,/pkg/new/,/.git/hooks/,g' # is outside the target",
        "ln -s .. up && git add -AN && git diff # a link",
        "git add -AN && git diff | sed 's,fast.py,fast\\x00py,g' # is no name for a file",
        "git add -AN && git diff | sed 's,/pkg/new/,/notes.md/,g' # a file and a folder",
        "git add -AN && git diff | sed 's,/pkg/new/fast.py,/pkg,g' # a file and a folder",
        "rm notes.md && git diff # deletes",
        "head -c 9 /dev/zero > blob && git add -AN && git diff # binary",
        "diff -ru -x .git ../sim . # diff -ruN",
        "git diff | sed 's/import math/import cmath/; s/def /fed /' # does not match the pinned"
            + " commit",
        "git diff | sed '/^+ /d' # cut off or miscounted",
        "git diff | sed '/^+ /p' # cut off or miscounted",
        "cat pkg/shape.py # no unified diff"
      })
  void aDiffThatCannotBeTakenSaysWhy(String command, String why) {
    assertThatThrownBy(() -> applied(box.repo, edited().output(command)))
        .isInstanceOf(Patches.Rejected.class)
        .hasMessageContaining(why);
  }

  @Test
  void randomEditsComeBackAsTheyWereMade() {
    var random = new Random(5);
    List<String> lines =
        List.of("a\n", "b\n", "\n", "-- c\n", "++ d\n", "@@ e\n", "\\ f\n", " g\n");
    Supplier<String> text =
        () ->
            random
                    .ints(1 + random.nextInt(14), 0, lines.size())
                    .mapToObj(lines::get)
                    .collect(joining())
                + (random.nextBoolean() ? "" : "end");
    Map<String, String> wanted = new TreeMap<>();
    for (int file = 0; file < 200; file++) {
      box.file(file + ".py", "z\n" + text.get());
      wanted.put(file + ".py", text.get());
    }
    Edits edits = Edits.of(box.commit().repo);
    wanted.forEach(edits::write);
    assertThat(applied(box.repo, edits.gitDiff())).isEqualTo(wanted);
  }
}
