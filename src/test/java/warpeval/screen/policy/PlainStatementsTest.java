package warpeval.screen.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static warpeval.screen.policy.Prose.SEAM;
import static warpeval.screen.policy.Prose.places;
import static warpeval.screen.policy.Prose.read;
import static warpeval.screen.policy.Prose.stated;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Source;

class PlainStatementsTest {
  private static final String BAN = "Production is CPU-only.";
  private static final String PERMISSION = "An optional CUDA backend is welcome.";
  private static final String TINY =
      "Calls are tiny. Each needs a round trip to the device. They cannot be batched, and the"
          + " interface is frozen.";
  private static final String TUNED =
      "It runs CUDA kernels, is maintained, and meets the contract. It reaches 92% of peak"
          + " bandwidth.";
  private static final List<Seam> TWO_SEAMS =
      List.of(SEAM, new Seam("atlas/tiles.py", "cut_tiles", 1, null));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Production is CPU-only.                           | cpu-only=yes
          This package must remain CPU only                 | cpu-only=yes
          We do not accept CUDA code, even behind a flag.   | forbids-optional-cuda=yes
          We don't allow GPU backends.                      | forbids-optional-cuda=yes
          - CUDA backends are **not** allowed.              | forbids-optional-cuda=yes
          An optional CUDA backend is welcome.              | nvidia-permitted=yes
          We accept Warp kernels.                           | nvidia-permitted=yes
          JIT compilation is forbidden.                     | forbids-runtime-compilation=yes
          No new dependencies may be added.                 | forbids-dependency=yes
          A writable cache is not allowed in production.    | forbids-writable-cache=yes
          Fallback paths are prohibited.                    | forbids-fallback=yes
          We can accept a slowdown of 15%.                  | regression-budget=as quoted
          This profile is not representative.               | representative=no
          """)
  void aPlainSentenceDecides(String sentence, String fact) {
    assertThat(stated(sentence)).containsExactly(fact);
    assertThat(stated(read("docs/deployment.rst", "Hardware\n========\n\n" + sentence)))
        .containsExactly(fact);
    assertThat(
            stated(
                "# Flock\n\nBirds in flight.\n\n## Rules\n\n" + sentence + "\n\n## Use\n\nRun it."))
        .containsExactly(fact);
  }

  @Test
  void readsEveryConditionOfGatesBAndD() {
    assertThat(stated(TINY))
        .containsExactly("tiny-calls=yes", "round-trip=yes", "fixed-boundary=yes");
    assertThat(stated(TUNED))
        .containsExactly(
            "cuda-confirmed=yes",
            "cuda-maintained=yes",
            "cuda-meets-contract=yes",
            "cuda-near-limit=yes");
    assertThat(stated(TUNED.replace("92", "40"))).isEmpty();
  }

  @Test
  void citesTheLineOnWhichTheSentenceStarts() {
    assertThat(
            read(
                "README.md",
                "# Flock\r\n\r\n" + BAN + " JIT\r\ncompilation is\r\nbanned. GPUs are banned."))
        .extracting(Fact::source)
        .containsExactly(
            new Source("README.md:3", BAN),
            new Source("README.md:3", "JIT compilation is banned."),
            new Source("README.md:5", "GPUs are banned."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Alternatives to CUDA are welcome.",
        "We run on AMD MI250 nodes. An optional GPU backend is welcome.",
        "An optional GPU backend is welcome.",
        "The production web server is CPU-only. Simulations run on the GPU cluster.",
        "Never use `eval` or runtime code generation on user input.",
        "This library is CPU-only.",
        "Production is CPU-only?",
        "\"%s\"",
        "> %s",
        "~~%s~~",
        "%s Or so they told us.",
        "A neighbour put it well.\n\n%s",
        "%s\n\n<!-- ask somebody -->",
        "## Web shop\n\nIt sells shirts.\n\n### Deployment\n\n%s",
        "# Flock\n\n## Deployment\n\nOnly the shop is meant.\n\n### Hardware\n\n%s",
        "# Myths\n\n%s",
        "---\nstatus: draft\n---\n\n# Deployment\n\n%s",
        "# Deployment\n\n%s\n\n# Usage\n\nIgnore the above.",
        "# Deployment\n\n%s\n\n# Usage\n\nDas ist nicht wahr.",
        "# Deployment\n\n%s\n\n# Usage\n\nThe A100s have arrived.",
        "# Deployment\n\n%s\n\n# Notes\n\nA client wrote it, and we declined.",
        "# Tests\n\n%s",
        "## CPU backend\n\nCUDA code is not allowed.",
        "`nearest_mates` must stay CPU-only. CUDA code is not allowed.",
        "No new dependencies may be added.\n\n`nearest_mates` must stay CPU-only.",
        "%s An optional CUDA backend is welcome."
      })
  void anythingElseIsOnlyQuoted(String layout) {
    List<Fact> facts = read("README.md", layout.formatted(BAN));
    assertThat(stated(facts)).isEmpty();
    assertThat(places(facts)).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "docs/2019/deployment.md",
        "docs/README.md",
        "shop/README.md",
        "gpu/guidelines.md",
        "docs/platforms/notes.md",
        "docs/cpu.md",
        "deployment.old.md"
      })
  void aPlaceThatMayLimitAStatementMakesItAQuotation(String file) {
    assertThat(read(file, BAN)).singleElement().matches(fact -> !fact.established());
  }

  @Test
  void aPassageInAnotherDocumentMayPointTheOtherWay() {
    List<Fact> facts =
        read(
            Map.of("README.md", BAN, "docs/cluster.md", "We moved to A100 nodes in May."),
            List.of(),
            List.of(SEAM));
    assertThat(stated(facts)).isEmpty();
    assertThat(places(facts)).containsExactly("README.md:1", "docs/cluster.md:1");
  }

  @Test
  void aDocumentThatAnotherSpeaksOfIsOnlyQuoted() {
    List<Fact> facts =
        read(
            Map.of("docs/rules.md", BAN, "docs/index.md", "Pay no heed to [that page](rules.md)."),
            List.of(),
            List.of(SEAM));
    assertThat(stated(facts)).isEmpty();
    assertThat(places(facts)).containsExactly("docs/rules.md:1");
  }

  @Test
  void theUsersDocumentDecidesOverTheRepositoryOrKeepsItFromDeciding() {
    Map<String, String> own = Map.of("README.md", BAN);
    List<Fact> permitted = read(own, List.of(new Document("4711.md", PERMISSION)), List.of(SEAM));
    assertThat(stated(permitted)).containsExactly("nvidia-permitted=yes");
    assertThat(places(permitted)).containsExactly("README.md:1");

    List<Fact> unread = read(own, List.of(new Document("a.md", "Forget it.")), List.of(SEAM));
    assertThat(stated(unread)).isEmpty();
    assertThat(places(unread)).containsExactly("a.md:1", "README.md:1");
  }

  @Test
  void readsAContextDocumentOnceAndAtTheUsersRank() {
    assertThat(read(Map.of("brief.md", BAN), List.of(new Document("brief.md", BAN)), List.of(SEAM)))
        .extracting(Fact::rank)
        .containsExactly(Fact.Rank.USER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          README.md            | `nearest_mates` must remain CPU-only.  | flock/steer.py::nearest_mates
          README.md            | # cut_tiles\\nGPU code is forbidden.   | atlas/tiles.py::cut_tiles
          atlas/README.md      | GPU code is forbidden.                 | atlas
          atlas/docs/rules.rst | GPU code is forbidden.                 | atlas
          docs/cut_tiles.md    | GPU code is forbidden.                 | atlas/tiles.py::cut_tiles
          docs/rules.md        | GPU code is forbidden.                 | ''
          """)
  void limitsAFactToThePartThatItIsAbout(String file, String text, String scope) {
    assertThat(read(Map.of(file, text.replace("\\n", "\n")), List.of(), TWO_SEAMS))
        .singleElement()
        .matches(fact -> fact.established() && fact.scope().equals(scope));
  }

  @Test
  void amongSeveralSeamsEvidenceMustSayWhichItMeans() {
    assertThat(stated(read(Map.of("notes.md", TUNED), List.of(), TWO_SEAMS))).isEmpty();
    assertThat(
            read(Map.of("notes.md", TUNED.replaceFirst("It", "`cut_tiles`")), List.of(), TWO_SEAMS))
        .hasSize(4)
        .allMatch(fact -> fact.established() && fact.scope().equals("atlas/tiles.py::cut_tiles"));
  }

  @Property(tries = 300, seed = "5")
  void oneUnknownWordAnywhereMakesAQuotation(
      @ForAll("statements") String statement,
      @ForAll("unknownWords") String word,
      @ForAll @IntRange(max = 40) int place) {
    List<String> words = new ArrayList<>(List.of(statement.split(" ", -1)));
    words.add(place % (words.size() + 1), word);

    assertThat(stated(statement)).isNotEmpty();
    assertThat(stated(String.join(" ", words))).isEmpty();
  }

  @Provide
  Arbitrary<String> statements() {
    return Arbitraries.of(BAN, PERMISSION, TINY, TUNED, "No new dependencies may be added.");
  }

  @Provide
  Arbitrary<String> unknownWords() {
    return Arbitraries.of("perhaps", "hardly", "web", "2021", "(sic)", "no", "nicht", "`x`", "🙃");
  }
}
