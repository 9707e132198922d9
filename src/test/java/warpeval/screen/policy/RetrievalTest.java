package warpeval.screen.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static warpeval.screen.policy.Prose.SEAM;
import static warpeval.screen.policy.Prose.passages;
import static warpeval.screen.policy.Prose.places;
import static warpeval.screen.policy.Prose.read;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Passage;
import warpeval.protocol.target.Source;

class RetrievalTest {
  private static final String REMARK = "We would rather not depend on CUDA.";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Pull requests with GPU code will be closed.                        | forbids-optional-cuda
          We are happy to take a CUDA version of any operator.               | nvidia-permitted
          Warp will never be merged.                                         | forbids-optional-cuda
          Third-party packages are never accepted.                           | forbids-dependency
          The image must not hold a compiler.                                | forbids-runtime-compilation
          There is no writable directory, so nothing can be cached.          | forbids-writable-cache
          We do not keep fallback code paths.                                | forbids-fallback
          Each call makes a round trip, and nothing stays between calls.     | tiny-calls
          Our hand-tuned CUDA kernels sit at the roofline.                   | cuda-confirmed
          The figures in the appendix are not representative, sadly.         | representative
          """)
  void showsWhatAPassageWouldAssert(String text, String key) {
    assertThat(passages(read("docs/x.md", text)))
        .singleElement()
        .matches(passage -> !passage.isUndirected())
        .matches(passage -> passage.facts().get(0).key().key().equals(key));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The lab owns four A100s.",
        "CUDA was forbidden, and is now allowed.",
        "本番環境では GPU を使用できません。"
      })
  void doesNotGuessWhichWayAPassagePoints(String text) {
    assertThat(passages(read("docs/x.md", text))).singleElement().matches(Passage::isUndirected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          Hello.\\n\\n## We never merge\\n\\n- Emoji\\n- GPU code ; 6 ; We never merge … - Emoji - GPU code
          !!! note\\n\\n    Hello.\\n\\n    GPU code is out.      ; 5 ; GPU code is out.
          These are banned:\\n\\n* CUDA                         ; 3 ; These are banned: … * CUDA
          **Any CUDA?**\\n\\nNever.                             ; 3 ; **Any CUDA?** … Never.
          | Target | Rule |\\n|--|--|\\n| CUDA | never |        ; 3 ; | Target | Rule | | CUDA | never |
          .. warning::\\n\\n   GPU code is\\n   out.            ; 3 ; .. warning:: … GPU code is out.
          """)
  void quotesWhatIntroducesAPassageAndCitesItsTellingLine(String text, int line, String quote) {
    assertThat(passages(read("docs/x.md", text.replace("\\n", "\n"))))
        .extracting(Passage::source)
        .contains(Source.at("docs/x.md", line, quote));
  }

  @Test
  void findsAPassageAtTheEndOfALongParagraphAndMarksTheCut() {
    Source found = read("docs/x.md", "Birds fly.\n".repeat(500) + REMARK).get(0).source();
    assertThat(found.place()).isEqualTo("docs/x.md:501");
    assertThat(found.quote()).startsWith("… ").endsWith(REMARK).hasSizeLessThan(450);
  }

  @Test
  void ranksByPlaceAndByNearnessToTheSeam() {
    Map<String, String> files =
        Map.of(
            "docs/examples/a.md", REMARK + " A.",
            "docs/guide/b.md", REMARK + " B.",
            "docs/guide/c.md", REMARK + " See `nearest_mates`.",
            "CONTRIBUTING.md", REMARK);
    assertThat(places(read(files, List.of(), List.of(SEAM))))
        .containsExactly(
            "CONTRIBUTING.md:1", "docs/guide/c.md:1", "docs/guide/b.md:1", "docs/examples/a.md:1");
  }

  @Test
  void oneTalkativeDocumentDoesNotCrowdOutTheOthers() {
    var manual = new StringBuilder();
    IntStream.range(0, 200).forEach(at -> manual.append(REMARK + " Case " + at + ".\n\n"));
    Map<String, String> files =
        Map.of("README.md", manual.toString(), "docs/x.md", "No compiler may be installed.");
    List<String> places = places(read(files, List.of(), List.of(SEAM)));
    assertThat(places).hasSize(20);
    assertThat(places.subList(0, 5)).contains("docs/x.md:1");
  }

  @Test
  void aPageOnInstallingNeedsAStanceToBeQuotedOnCompilers() {
    String remark = "You must have a compiler, and only gcc works.";
    assertThat(read("docs/notes.md", remark)).isNotEmpty();
    assertThat(read("docs/install.md", remark)).isEmpty();
    assertThat(read("docs/install.md", "We never ship a compiler.")).isNotEmpty();
  }

  @Test
  void everyContextDocumentIsShown() {
    List<Document> context =
        List.of(
            new Document("a.md", "\n\nThe job runs nightly."),
            new Document("b.md", REMARK),
            new Document("c.md", "\n\n"));
    assertThat(places(read(Map.of(), context, List.of(SEAM))))
        .containsExactly("a.md:3", "b.md:1", "c.md:1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vendor/lib/README.md",
        "tests/data/a.md",
        "CHANGELOG.md",
        "LICENSE.txt",
        "notes.py",
        ".gitlab/issue_templates/bug.md",
        ".github/PULL_REQUEST_TEMPLATE.md",
        "warp-evaluation-report/warp-evaluation-report.md"
      })
  void leavesOutWhatIsNotTheProjectsPresentWord(String file) {
    assertThat(read(file, REMARK)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```\n%s\n```",
        "Text.\n\n    %s",
        "<!--\n%s\n-->",
        "Run::\n\n  %s",
        ".. code-block:: text\n\n  %s",
        ".. jupyter-execute::\n\n  %s",
        "- [ ] %s",
        "- CUDA version:\n- NVIDIA driver: 550.54\n- GPU model: [e.g. A100]",
        "Warp is ruled out by Gate A or Gate E if a project says this.\n\n%s",
        "Birds are actively maintained, with a host of features."
      })
  void leavesOutCodeFormsAndTextAboutTheGates(String layout) {
    assertThat(read("README.md", layout.formatted(REMARK))).isEmpty();
  }

  @Test
  void readsAWheelsDescriptionAndNotItsFields() {
    String metadata = "Metadata-Version: 2.1\nRequires-Dist: cuda-python\n\n" + REMARK;
    assertThat(places(read("flock-1.dist-info/METADATA", metadata)))
        .containsExactly("flock-1.dist-info/METADATA:4");
  }

  @Test
  void aCitationIsCheckedAndComesWithItsParagraph() {
    var document =
        new Document("a.md", "Title\n\nIt is false that\nCUDA is\n  banned. Sorry.\n\nBye.");
    assertThat(document.cite("CUDA is banned"))
        .contains(new Source("a.md:4", "It is false that CUDA is banned. Sorry."));
    assertThat(List.of("CUDA is allowed", "It is … banned", ".*", " "))
        .allMatch(words -> document.cite(words).isEmpty());
  }

  @Property(tries = 400, seed = "11")
  void everyQuotationStandsInItsDocumentAndIsCitedWithinIt(
      @ForAll @Size(min = 1, max = 90) List<@From("pieces") String> pieces) {
    String text = String.join(" ", pieces);
    for (Fact fact : read("a.rst", text)) {
      assertThat(Long.parseLong(fact.source().place().substring("a.rst:".length())))
          .isBetween(1L, text.lines().count());
      assertThat(fact.source().quote().split("[ …]+", -1)).allMatch(text::contains);
    }
  }

  @Provide
  Arbitrary<String> pieces() {
    return Arbitraries.of(
        ("CUDA,GPU code,is,not,n't,forbidden,welcome,we,and,JIT,Calls are tiny.,round"
                + " trip,;,:,.,?,\",(,|,\n"
                + ",\n\n"
                + ",\n"
                + "#,\n"
                + "-,\n"
                + ">,\n"
                + "---\n"
                + ",::\n\n"
                + ",\n"
                + "..,\n"
                + "* -,```,<!--,é,𝒢")
            .split(",", -1));
  }
}
