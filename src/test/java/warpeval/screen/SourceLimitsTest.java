package warpeval.screen;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import warpeval.io.UserError;
import warpeval.protocol.target.Source;
import warpeval.repo.MemoryTree;

/** Each limit on the source leaves the rest read, and names what it cut off. */
class SourceLimitsTest {
  @Test
  void skipsAFileOfTooManyFunctionsOrWithTooLongAPath() {
    String deep = "a/".repeat(300) + "m.py";
    Screening screening =
        Screens.of(
            Map.of(
                "many.py",
                "def f(): pass\n".repeat(20_001),
                deep,
                Screens.ALL_PAIRS,
                "z.py",
                Screens.ALL_PAIRS));

    assertThat(Screens.ids(screening)).containsExactly("z.py::touching");
    assertThat(screening.coverage().unparsed())
        .containsExactly(
            new Source(deep, "skipped: its path is longer than 500 characters"),
            new Source("many.py", "skipped: more than 20000 functions"));
  }

  @Test
  void stopsReadingWhenTheModelIsFull() {
    String large = Screens.ALL_PAIRS + "#".repeat(1_500_000);
    var tree = new MemoryTree(Map.of("a.py", large, "b.py", large, "c.py", large));
    var scope = new ScreenScope(List.of(), List.of(), List.of());

    TargetModel target = TargetModel.read(tree, FileSelection.of(tree.paths(), scope), 1);

    assertThat(target.modules()).hasSize(1);
    assertThat(target.unparsed()).extracting(Source::place).containsExactly("b.py", "c.py");
    assertThat(target.unparsed().get(0).quote()).contains("--include");
  }

  @Test
  void listsOnlyTheClearestMatches() {
    String source =
        IntStream.rangeClosed(0, Screener.MAX_SEAMS)
            .mapToObj(i -> Screens.ALL_PAIRS.replace("touching", "f" + i))
            .collect(joining());

    Screening screening = Screens.of(Map.of("a.py", source));

    assertThat(screening.seams()).hasSize(Screener.MAX_SEAMS);
    assertThat(screening.coverage().unparsed())
        .singleElement()
        .asString()
        .contains("a.py", "5000 of 5001");
  }

  @Test
  void saysWhyASeamInASkippedFileIsNotFound() {
    String huge = Screens.ALL_PAIRS + "#".repeat(FileReader.MAX_SOURCE_BYTES);

    assertThatThrownBy(() -> Screens.of(Map.of("a.py", huge), "a.py::touching"))
        .isInstanceOf(UserError.class)
        .hasMessageContaining("larger than 2 MiB");
  }
}
