package warpeval.screen.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import warpeval.fuzz.Fuzzer;
import warpeval.io.TextFiles;
import warpeval.protocol.facts.Fact;

/** Prose, as Markdown, reST or a package's description, and as a document that the user gave. */
class PolicyFuzzer implements Fuzzer {
  private static final List<String> NAMES =
      List.of("README.md", "docs/notes.rst", "flock/policy.txt", "PKG-INFO");
  private static final int ROW_STEP = 10;

  @Override
  public List<byte[]> seeds(Path folder) {
    List<String> seeds = new ArrayList<>();
    seeds.add("Metadata-Version: 2.1\nName: flock\n\nCUDA backends are not allowed.");
    seeds.add(
        """
        Rules
        =====
        .. warning:: Never use these:

        .. list-table::

           * - GPU code
             - forbidden

        Run::

          ```a``` <!-- b --> <pre>c</pre>
        """);
    seeds.add(
        """
        Calls to `nearest_mates` are tiny. Each needs a round trip to the device. They cannot be
        batched, and the interface is frozen. It runs CUDA kernels, is maintained, and meets the
        contract. It reaches 92% of peak bandwidth. We can accept a slowdown of 15%.
        """);
    List<String> rows =
        TextFiles.read(Path.of("src/test/resources/warpeval/screen/policy/wording.tsv"), "seeds")
            .lines()
            .toList();
    for (int row = 0; row < rows.size(); row += ROW_STEP) {
      String line = rows.get(row);
      seeds.add(line.substring(line.lastIndexOf('\t') + 1).replace("\\n", "\n"));
    }
    return seeds.stream().map(text -> text.getBytes(UTF_8)).toList();
  }

  @Override
  public void read(byte[] input, Path folder) {
    String text = TextFiles.decode(input);
    String name = NAMES.get(input.length % NAMES.size());
    List<Fact> facts =
        input.length % 3 == 0
            ? Prose.read(Map.of(), List.of(new Document(name, text)), List.of(Prose.SEAM))
            : Prose.read(name, text);
    for (Fact fact : facts) {
      assertThat(Long.parseLong(fact.source().place().substring(name.length() + 1)))
          .isBetween(1L, Math.max(1, text.lines().count()));
    }
  }
}
