package warpeval.screen.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Source;
import warpeval.repo.MemoryTree;

class PolicyLimitsTest {
  private static final String BAN = "CUDA backends are not allowed.\n\n";

  @Test
  void namesADocumentThatIsTooLargeAndReadsTheOthers() {
    Policy policy = read(Map.of("NOTES.md", BAN.repeat(40_000), "docs/policy.md", BAN), List.of());

    assertThat(policy.unread()).containsExactly(new Source("NOTES.md", "larger than 1 MiB"));
    assertThat(policy.facts()).anyMatch(fact -> fact.source().place().equals("docs/policy.md:1"));
  }

  @Test
  void theStartOfALongDocumentThatTheUserGaveIsQuotedAndDecidesNothing() {
    Policy policy = read(Map.of(), List.of(new Document("brief.md", BAN + "\n".repeat(20 << 20))));

    assertThat(policy.facts()).singleElement().matches(fact -> !fact.established());
    assertThat(policy.unread())
        .containsExactly(new Source("brief.md", "only its first MiB was read"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GPU ",
        "GPU.\n\n",
        "# GPU\n",
        "a_",
        "a-",
        "`",
        "**a",
        "![",
        "](",
        ".. :",
        " ",
        "- GPU\n",
        "GPUs are banned, "
      })
  void readsEndlessRepetitions(String piece) {
    String text = "# " + piece.repeat(100_000 / piece.length());
    Policy policy =
        read(Map.of("README.md", text + "\n\nWe dislike CUDA.\n" + text.substring(2)), List.of());

    assertThat(policy.facts()).isNotEmpty().noneMatch(Fact::established);
  }

  @Test
  void namesOnlyTheFirstOfManyDocumentsPastALimit() {
    Map<String, String> files = new HashMap<>(Map.of("README.md", BAN));
    IntStream.range(0, 10_004).forEach(i -> files.put("data/%05d.txt".formatted(i), ""));

    Policy policy = read(files, List.of());

    assertThat(policy.facts()).hasSize(1);
    assertThat(policy.unread()).singleElement().asString().contains("data/09999.txt", "4 more");
  }

  private static Policy read(Map<String, String> files, List<Document> context) {
    return PolicyReader.read(new MemoryTree(files), context, List.of(Prose.SEAM));
  }
}
