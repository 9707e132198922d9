package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Scale;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.PrintedNumber;
import warpeval.validate.page.Text;

class ReportPropertiesTest {
  private static final Pattern CELL_FIGURE = Pattern.compile("[\\d.]+(?=×| (?:s|ms|µs|MiB) )");

  private Path root;

  @BeforeProperty
  void makeFolder() throws IOException {
    root = Files.createTempDirectory("report");
  }

  @AfterProperty
  void removeFolder() throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  @Property(tries = 4, seed = "11")
  void changingAnyOneFigureIsAnError(@ForAll @IntRange(min = 1, max = 9) int step) {
    String sound = new Sample(root).markdown();
    List<MatchResult> figures = CELL_FIGURE.matcher(sound).results().toList();
    assertThat(figures).hasSizeGreaterThan(20);
    for (MatchResult figure : figures) {
      BigDecimal value = new BigDecimal(figure.group()).round(new MathContext(2));
      String changed = value.add(value.ulp().multiply(BigDecimal.valueOf(step))).toPlainString();
      String faulty = sound.substring(0, figure.start()) + changed + sound.substring(figure.end());
      assertThat(new Sample(root).swap(sound, faulty).validate().valid())
          .as("%s as %s", figure.group(), changed)
          .isFalse();
    }
  }

  @Property(tries = 300, seed = "12")
  void aRoundedTimeIsReadBack(
      @ForAll @DoubleRange(min = 1e-7, max = 1e4) @Scale(9) double seconds) {
    String printed = PrintedNumber.twoDigits(seconds * 1000) + " ms";
    PrintedNumber figure = CellGrammar.time(new Text(1, printed, printed, List.of())).orElseThrow();
    assertThat(figure.shows(seconds)).isTrue();
    assertThat(figure.shows(seconds * 1.11)).isFalse();
  }

  @Property(tries = 300, seed = "13")
  void damagedMarkdownGivesFindingsOnItsOwnLines(
      @ForAll @Size(max = 12) List<@IntRange(max = 100_000) Integer> edits) {
    String noise = "|`*<>\\\n#-\"[(:0 ";
    var sample = new Sample(root);
    var damaged = new StringBuilder(sample.markdown());
    for (int edit : edits) {
      damaged.setCharAt(edit % damaged.length(), noise.charAt(edit / 7 % noise.length()));
    }
    int lines = (int) damaged.toString().lines().count();
    assertThat(sample.swap(sample.markdown(), damaged.toString()).validate().findings())
        .allSatisfy(finding -> assertThat(finding.line()).isBetween(1, lines));
  }
}
