package warpeval.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reader learns before the first section. */
class FirstScreenTest {
  @TempDir Path folder;

  private static String firstScreen(Study study) {
    String text = study.render().text(Study.MARKDOWN);
    return text.substring(0, text.indexOf("\n## "));
  }

  private static String row(String screen, String route) {
    return screen
        .lines()
        .filter(line -> line.startsWith("| `" + route + "`"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void itAnswersTheMainQuestionsInOrder() {
    assertThat(firstScreen(new Study(folder).complete()))
        .containsSubsequence(
            "**What is slow:**",
            "| What was tried |",
            "| today's code |",
            "**Measured without Warp:**",
            "**Measured with Warp:**",
            "**What is unknown:**");
  }

  @Test
  void eachRouteThatAppliedHasARowWithItsFate() {
    String screen = firstScreen(new Study(folder).complete());

    assertThat(row(screen, "cell-list"))
        .contains("slower than today's code at 20 points, faster at 200")
        .endsWith("| passed |");
    assertThat(row(screen, "warp")).contains("not measured").endsWith("| failed |");
    assertThat(row(screen, "warp-2")).containsPattern("slower than `cell-list` at .*, faster at ");
    assertThat(screen).doesNotContain("kd-tree");
  }

  @Test
  void aRouteWithNoCrossoverSaysWhichSideItIsOn() {
    var study = new Study(folder);
    study.tamper =
        record -> {
          if (record.path("case").asText().matches("cell-list_.*-20")) {
            record.withObject("/timing").put("seconds", 1e-9);
          }
        };
    assertThat(row(firstScreen(study.complete()), "cell-list"))
        .contains("never slower than today's code, from 20 points to ");
  }
}
