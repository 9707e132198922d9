package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.testing.Sandbox;
import warpeval.validate.common.Finding;
import warpeval.validate.common.Word;
import warpeval.validate.read.JsonMemoryLimit;
import warpeval.validate.read.Limits;

/** A directory that would exhaust the host is refused, or its large part is left unread. */
class SizeLimitsTest extends SampleFixture {
  private static final String LAST_WORDS = "See `benchmarks/README.md`.";

  private Sample endingWith(String markdown) {
    return sample.swap(LAST_WORDS, LAST_WORDS + "\n\n" + markdown);
  }

  private static void assertRefused(Path root, String cause) {
    assertThatThrownBy(() -> new Validator().validate(root, null))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(cause);
  }

  private static void grow(Path file, long bytes) throws IOException {
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(bytes);
    }
  }

  static Stream<Arguments> hugeMarkdown() {
    return Stream.of(
        Arguments.of("1,048,576 bytes", "a\n\n".repeat(400_000)),
        Arguments.of(
            "lines and table cells",
            "|a".repeat(900) + "\n" + "|-".repeat(900) + "\nb".repeat(900)),
        Arguments.of("without a blank line", "[".repeat(300_000)),
        Arguments.of("500 sections", "## B2\n\n".repeat(600)),
        Arguments.of("too much work", "word ".repeat(20_000)),
        Arguments.of("too much work", "`results/" + "*a".repeat(20) + "b`"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("hugeMarkdown")
  void hugeMarkdownIsRefused(String cause, String markdown) {
    assertRefused(endingWith(markdown).write(), cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"> ", "- ", "*a ", "!["})
  void deepMarkdownIsStillRead(String opening) {
    String closing = Map.of("*a ", " a*", "![", "](#a)").getOrDefault(opening, "");
    assertThat(endingWith(opening.repeat(5000) + "The winner" + closing.repeat(5000)).codes())
        .containsExactly("not-neutral");
  }

  @Test
  void aHugePatchIsRefusedUnread() throws IOException {
    Path root = sample.write();
    grow(root.resolve(Sample.PATCH), 3L << 30);
    assertRefused(root, Sample.PATCH + " has more than");
  }

  @Test
  void aTraceAmongTheRecordsIsLeftUnreadAndTakesNoRoomFromThem() throws IOException {
    Path root =
        sample
            .file("results/a-deep.json", "[".repeat(1000) + "]".repeat(1000))
            .file("results/a-wide.json", "[" + "0,".repeat(JsonMemoryLimit.VALUES - 10) + "0]")
            .write();
    grow(root.resolve("results/a-long.json"), 3L << 30);
    assertThat(new Validator().validate(root, null).findings())
        .extracting(finding -> finding.file() + " " + finding.code())
        .containsExactly(
            "results/a-deep.json json-unreadable",
            "results/a-long.json json-unreadable",
            "results/a-wide.json json-unreadable");
  }

  @Test
  void twoLongTextsWithNothingInCommonAreRefused() {
    Stream<Word> some = Word.in("a ".repeat(50_000));
    Stream<Word> others = Word.in("b ".repeat(50_000));
    assertThatThrownBy(() -> Word.edits(some, others, new Limits()))
        .hasMessageContaining("too much work");
  }

  @Test
  void theReportOfAsManyMatchesAsStageOneKeepsIsValid(@TempDir Path root) {
    Sandbox box = new Sandbox(root).withoutProcesses();
    for (int file = 0; file < 50; file++) {
      box.file(
          "part" + file + ".py",
          IntStream.range(0, 100)
              .mapToObj(at -> Sandbox.ALL_PAIRS.replace("close_pairs", "pairs" + at))
              .collect(Collectors.joining()));
    }
    assertThat(box.evaluate().path("seams")).hasSize(5000);
    box.assertValid();
  }

  @Test
  void tooManyRecordsAreRefused() {
    sample.file("results/many.jsonl", "{\"env\":0}\n".repeat(Limits.RECORDS));
    assertRefused(sample.write(), "50,000 records");
  }

  @Test
  void aRowThatFitsThousandsOfRecordsIsRefused() {
    for (int copy = 0; copy < 4000; copy++) {
      sample.add(Sample.SWEEP, "sorted", 50_000, 1.66, 1880);
    }
    assertRefused(sample.write(), "too much work");
  }

  @Test
  void linksThatMultiplyFoldersAreRefused() throws IOException {
    Path root = sample.write();
    for (int level = 0; level < 30; level++) {
      Path folder = Files.createDirectory(root.resolve("results/" + level));
      Files.createSymbolicLink(folder.resolve("a"), Path.of("../" + (level + 1)));
      Files.createSymbolicLink(folder.resolve("b"), Path.of("../" + (level + 1)));
    }
    assertRefused(root, "no part of the report");
  }

  @Test
  void aPipeOrALoopOfLinksIsNoFile() throws IOException, InterruptedException {
    Path root = sample.without(Sample.SWEEP).without(Sample.PATCH).write();
    assertThat(
            new ProcessBuilder("mkfifo", root.resolve(Sample.SWEEP).toString()).start().waitFor())
        .isZero();
    Files.createSymbolicLink(
        Disk.folder(root.resolve("solutions")).resolve("warp.patch"), Path.of("warp.patch"));
    assertThat(Sample.codes(new Validator().validate(root, null)))
        .containsExactlyInAnyOrder("record-missing", "link-broken");
  }

  @Test
  void aFloodOfOneFindingHidesNoOther() {
    assertThat(endingWith("<x>\n\n".repeat(1500) + "Adopt Warp.").validate().findings())
        .hasSize(Limits.FINDINGS_OF_A_CODE + 1)
        .last()
        .extracting(Finding::code)
        .isEqualTo("not-neutral");
  }
}
