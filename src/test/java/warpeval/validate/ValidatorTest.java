package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.io.UserError;
import warpeval.validate.common.Validation;
import warpeval.validate.read.ParsedReport;

class ValidatorTest extends SampleFixture {
  @Test
  void aSoundReportHasNoFindings() {
    assertThat(sample.validate()).isEqualTo(new Validation(true, List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void readsWhatWindowsSaves(String charset) throws IOException {
    Path root = sample.write();
    for (String file : List.of(ParsedReport.FILE, Sample.SWEEP, Sample.PATCH)) {
      String text = Files.readString(root.resolve(file)).replace("\n", "\r\n");
      Files.writeString(root.resolve(file), text, Charset.forName(charset));
    }
    assertThat(new Validator().validate(root, null).findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          × => x
          — => -
          — => –
          µs => us
          ---| => :---:|
          1900 MiB => 1,900 MiB
          1900 MiB => 1.8 GiB
          1900 MiB => 2.0 GB
          45 ms => 0.045 s
          45 ms => 45ms (median)
          54× faster => 54 x faster (ranges overlap)
          610 MiB host / 48 MiB device => host 610 MiB, device 50 MB
          48 MiB device => not available device
          48 MiB device => n/a
          | Warp mesh => | **Warp** mesh
          Sorted roofs => Sorted by \\|z\\|
          every roof. => every roof in a `<genexpr>` over a `vector<float>`.
          every roof. => every \\<roof\\> and &lt;wall&gt; when n<m, k>3 or a < b > c.
          every roof. => every roof<br>and wall<sup>1</sup>, see <https://example.org>.
          rays.jsonl` => rays.jsonl:3`
          `results/stages.jsonl` => [the census](./results/stages.jsonl)
          `results/stages.jsonl` => `results/stag*.jsonl`
          case `sorted` => case sorted
          **Numerics:** => **Numerics**:
          **Numerics:** => Numerics —
          Where the time goes => Where The Time Goes
          `c0ffee5a1b2c3d4e5f60718293a4b5c6d7e8f901` => `C0FFEE5`
          sundial/shade.py:31 => benchmarks/shade.py:31
          every roof. => every roof of `./results/tiles.py`.
          """)
  void acceptsWhatPeopleWrite(String usual, String variant) {
    assertThat(sample.swap(usual, variant).validate().findings()).isEmpty();
  }

  @Test
  void ignoresCodeBlocks() {
    String fence =
        "```\n## B7 <!-- the winner -->\n\n| Solution | s |\n|---|---|\n| <x> | |\n```\n\n";
    assertThat(sample.swap("### Comp", fence + "### Comp").codes()).isEmpty();
  }

  @Test
  void reportsEveryFaultAtOnceInTheOrderOfLines() {
    sample.swap("night", "<gaps>").swap("45 ms", "41 ms").saying("Adopt Warp.");
    assertThat(sample.validate().findings())
        .extracting(finding -> finding.code() + ":" + finding.line())
        .containsExactly(
            "not-neutral:" + sample.lineOf("Adopt"),
            "time-mismatch:" + sample.lineOf("41 ms"),
            "placeholder:" + sample.lineOf("<gaps>"));
  }

  @Test
  void messagesCarryNoTerminalEscapes() {
    assertThat(sample.swap("45 ms", "\u001b[2J").validate().findings())
        .isNotEmpty()
        .noneMatch(finding -> finding.message().contains("\u001b"));
  }

  @Test
  void theJsonDocumentMeetsItsSchema() {
    sample.set("warp", "/null_test/pass", null).swap("night", "<gaps>");
    JsonNode document = Json.tree(sample.validate());
    assertThat(document.findValuesAsText("severity")).containsExactly("warning", "error");
    assertThat(Schemas.violations("validation", document)).isEmpty();
  }

  @Test
  void aMissingDirectoryIsTheUsersError() {
    assertThatThrownBy(() -> new Validator().validate(temp.resolve("absent"), null))
        .isInstanceOf(UserError.class)
        .hasMessageContaining("absent");
  }

  @Test
  void aDirectoryWithoutAReportIsInvalid() {
    assertThat(Sample.codes(new Validator().validate(temp, null)))
        .containsExactly("report-missing");
  }

  @Test
  void theManualListsEveryCodeWithItsSeverity() throws IOException {
    Pattern declared =
        Pattern.compile("Code \\w+ =\\s+(?:Code\\.)?(error|warning)\\(\"([a-z-]+)\"\\)");
    Pattern row = Pattern.compile("(?m)^\\| `([a-z-]+)` \\| (error|warning) \\|");
    assertThat(row.matcher(Files.readString(Path.of("references/validation.md"))).results())
        .map(found -> found.group(1) + " " + found.group(2))
        .containsExactlyInAnyOrderElementsOf(
            Disk.list(Path.of("src/main/java/warpeval/validate")).stream()
                .flatMap(
                    path -> Files.isDirectory(path) ? Disk.list(path).stream() : Stream.of(path))
                .flatMap(file -> declared.matcher(Disk.text(file)).results())
                .map(found -> found.group(2) + " " + found.group(1))
                .toList());
  }
}
