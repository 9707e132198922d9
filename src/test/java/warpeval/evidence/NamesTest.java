package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.evidence.input.InputLimits;
import warpeval.io.Disk;
import warpeval.testing.Sandbox;

/** A long name keeps its function, and stays apart from the others. */
class NamesTest {
  private Sandbox box;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  private void save(String file, String text) {
    Disk.write(box.folder.resolve(file), text);
  }

  private static List<String> labels(String page, String row) {
    return Pattern.compile("(?m)^\\| " + row + "`(.*?)`")
        .matcher(page)
        .results()
        .map((MatchResult found) -> found.group(1))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 40, 600})
  void functionsUnderALongPathAreToldApart(int depth) {
    String above = "/checkouts".repeat(depth);
    save(
        "p",
        """
        3 function calls in 6.000 seconds

        ncalls tottime percall cumtime percall filename:lineno(function)
        1 3.000 3.000 3.000 3.000 %1$s/old%1$s/tides.py:4(advect)
        1 2.000 2.000 2.000 2.000 %1$s/new%1$s/tides.py:4(advect)
        1 1.000 1.000 1.000 1.000 %1$s/new%1$s/tides.py:9(diffuse)
        """
            .formatted(above));
    String page = box.run("evidence", "p").out();
    assertThat(page).containsPattern("Most own time: .*tides.py:4\\(advect\\), 3");
    assertThat(labels(page, "self time +\\| "))
        .doesNotHaveDuplicates()
        .allMatch(label -> label.length() <= 100)
        .map(label -> label.substring(label.lastIndexOf('/') + 1))
        .containsExactly("tides.py:4(advect)", "tides.py:4(advect)", "tides.py:9(diffuse)");
  }

  @Test
  void aFunctionThatComesBeforeItsPathIsKeptWhole() {
    String function = "settle_" + "very_".repeat(25) + "slowly";
    save("p", function + " (C:" + "\\projects".repeat(40) + "\\tides.py:4) 7\n");
    assertThat(box.run("evidence", "p").out()).contains(function + " (C:\\…", "\\tides.py)");
  }

  @Test
  void kernelsThatDifferOnlyAmidTheirTypesAreToldApartInAComparison() {
    String types = "wide::Tuple<int; float> ".repeat(20);
    String table =
        "Time (%%),Total Time (ns),Instances,Avg (ns),Name\n"
            + "75.0,%2$s,1,%2$s,void fold<%1$s Sum %1$s>(int)\n"
            + "25.0,%3$s,1,%3$s,void fold<%1$s Max %1$s>(int)\n";
    save("a", table.formatted(types, 300, 100));
    save("b", table.formatted(types, 600, 200));
    assertThat(labels(box.run("compare", "a", "b").out(), ""))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(label -> label.contains("void fold<") && label.length() <= 240);
  }

  @Test
  void noCutSplitsACharacter() {
    for (String start : List.of("", "a")) {
      for (String end : List.of("", "z")) {
        assertThat(InputLimits.brief(start + "🌊".repeat(300) + end).codePoints())
            .noneMatch(each -> Character.getType(each) == Character.SURROGATE);
      }
    }
  }
}
