package warpeval.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.validate.Validator;
import warpeval.validate.common.Finding;

/** No figure of a rendered report can be changed, and no file removed, without an error. */
class TamperingTest {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?<![\\w.,-])\\d[\\d,]*(\\.\\d+)?(?!\\w)|\\b(same|faster|slower|less|more)\\b(?= \\||"
              + " than| as)");
  private static final Pattern JSON_TEXT =
      Pattern.compile("(?<=\"text\": \")[^\"]*(?=\",\\n *\"value\")");
  private static final Pattern JSON_VALUE = Pattern.compile("(?<=\"value\": )[-\\d.E]+");
  private static final Pattern HTML_FIGURE =
      Pattern.compile(
          "(?<=>)[^<>]*\\d[^<>]*(?=</a>|</title>|</text>)|(?<= (width|cy|y)=\")[\\d.]+");
  private static final Random RANDOM = new Random(7);

  private static Study study;

  @BeforeAll
  static void render(@TempDir Path folder) {
    study = new Study(folder, 11, "near_pairs").complete().render();
    assertThat(study.findings()).isEmpty();
  }

  /** Another figure of the same form: one of its first two digits differs, or its direction. */
  private static String other(String figure) {
    List<MatchResult> digits = Pattern.compile("\\d").matcher(figure).results().limit(2).toList();
    if (digits.isEmpty()) {
      return Map.of("faster", "slower", "slower", "faster", "less", "more", "more", "less")
          .getOrDefault(figure, "2.0× faster");
    }
    int at = digits.get(RANDOM.nextInt(digits.size())).start();
    int digit = (figure.charAt(at) - '0' + RANDOM.nextInt(8)) % 9 + 1;
    return figure.substring(0, at) + digit + figure.substring(at + 1);
  }

  private static List<MatchResult> places(String file, Pattern figure) {
    List<MatchResult> places = figure.matcher(study.text(file)).results().toList();
    assertThat(places).hasSizeGreaterThan(200);
    return places;
  }

  private static List<Finding> errorsAfterChanging(String file, List<MatchResult> places) {
    var text = new StringBuilder(study.text(file));
    for (int at = places.size() - 1; at >= 0; at--) {
      text.replace(places.get(at).start(), places.get(at).end(), other(places.get(at).group()));
    }
    return study.errorsWith(file, text.toString());
  }

  private static int lineOf(String text, MatchResult place) {
    return (int) text.substring(0, place.end()).lines().count();
  }

  private static void eachAloneFails(String file, Pattern figure, int most) {
    List<MatchResult> places = new ArrayList<>(places(file, figure));
    Collections.shuffle(places, RANDOM);
    for (MatchResult place : places.subList(0, Math.min(most, places.size()))) {
      assertThat(errorsAfterChanging(file, List.of(place)))
          .as("%s on line %d of %s", place.group(), lineOf(study.text(file), place), file)
          .isNotEmpty();
    }
  }

  @Test
  void anyOneFigureOfAnyRenderingFails() {
    eachAloneFails(Study.MARKDOWN, NUMBER, 6);
    eachAloneFails("report.json", JSON_TEXT, 2);
    eachAloneFails("report.json", JSON_VALUE, 2);
    eachAloneFails(Study.HTML, HTML_FIGURE, 3);
  }

  @Test
  @Tag("heavy")
  void everyNumberOfTheMarkdownFailsAlone() {
    eachAloneFails(Study.MARKDOWN, NUMBER, Integer.MAX_VALUE);
  }

  /** Lines are judged apart, so one validation tries one number on each. */
  @Test
  void everyNumberOfTheMarkdownIsReportedOnItsLine() {
    String text = study.text(Study.MARKDOWN);
    Map<Integer, List<MatchResult>> byLine =
        places(Study.MARKDOWN, NUMBER).stream()
            .collect(
                Collectors.groupingBy(
                    place -> lineOf(text, place), TreeMap::new, Collectors.toList()));
    for (int column :
        IntStream.range(0, byLine.values().stream().mapToInt(List::size).max().orElseThrow())
            .toArray()) {
      List<MatchResult> places =
          byLine.values().stream().flatMap(line -> line.stream().skip(column).limit(1)).toList();
      assertThat(errorsAfterChanging(Study.MARKDOWN, places))
          .extracting(Finding::line)
          .containsAll(places.stream().map(place -> lineOf(text, place)).toList());
    }
  }

  @Test
  void everyTextAndValueOfReportJsonIsHeldToItsRecord() {
    for (Pattern figure : List.of(JSON_TEXT, JSON_VALUE)) {
      List<MatchResult> places = places("report.json", figure);
      assertThat(errorsAfterChanging("report.json", places))
          .filteredOn(finding -> finding.file().equals("report.json"))
          .extracting(Finding::line)
          .doesNotHaveDuplicates()
          .hasSameSizeAs(places);
    }
  }

  @Test
  void aFindingGivesTheRecordedValueAndItsPlace() {
    JsonNode time = Disk.json(study.root.resolve("report.json")).at("/seams/0/cases/0/time");
    String right = time.path("text").asText();
    for (String file : List.of(Study.MARKDOWN, Study.HTML, "report.json")) {
      assertThat(study.errorsWith(file, study.text(file).replaceFirst(right, "999 ms")))
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(List.of(finding.file(), finding.code()))
                    .containsExactly(file, "time-mismatch");
                assertThat(finding.message())
                    .contains("`999 ms`", "`" + right + "`", "results/b1-stage7.jsonl:1");
              });
    }
  }

  @Test
  void aFigureAddedToTheProseOrGivenToAnotherVariantFails() {
    String text = study.text(Study.MARKDOWN);
    assertThat(
            study.errorsWith(
                Study.MARKDOWN,
                text.replace("advice follows.", "advice follows, and it took 3 ms.")))
        .extracting(Finding::code)
        .containsExactly("figure-untied");
    assertThat(
            study.errorsWith(
                Study.MARKDOWN,
                text.replace("Warp:** `warp-2` takes", "Warp:** `cell-list` takes")))
        .isNotEmpty();
  }

  @Test
  void savingItAnotherWayOrRewordingItDoesNotFail() {
    String text = study.text(Study.MARKDOWN);
    String retyped =
        "\uFEFF"
            + text.replace("\n", "\r\n")
                .replace('×', 'x')
                .replace("µs", "us")
                .replace('—', '-')
                .replace("advice follows", "advice is given");
    assertThat(study.errorsWith(Study.MARKDOWN, retyped)).isEmpty();
    for (String file : List.of(Study.HTML, Study.JOURNAL)) {
      assertThat(study.errorsWith(file, study.text(file).replace("\n", "\r\n"))).isEmpty();
    }
  }

  @Test
  void aFactorOverARecordOfZeroHasNoValue() {
    String floor = "results/floor.jsonl";
    assertThat(study.errorsWith(floor, study.text(floor).replace(":1.4,", ":-0.0,")))
        .anyMatch(
            finding -> finding.code().equals("record-missing") && finding.message().contains("×"));
  }

  @Test
  void removingAnyLinkedFileFails() {
    Stream<String> linked =
        Pattern.compile("href=\"([^#\"]+)\"")
            .matcher(study.text(Study.HTML))
            .results()
            .map(link -> link.group(1));
    List<String> files =
        Stream.concat(linked, Stream.of(Study.HTML, Study.MARKDOWN, "report.json"))
            .distinct()
            .toList();
    assertThat(files).hasSizeGreaterThan(18);
    for (String file : files) {
      byte[] content = Disk.bytes(study.root.resolve(file));
      Disk.delete(study.root.resolve(file));
      boolean valid = new Validator().validate(study.root, null).valid();
      Disk.write(study.root.resolve(file), content);
      assertThat(valid).as(file).isFalse();
    }
  }
}
