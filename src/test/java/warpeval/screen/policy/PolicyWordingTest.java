package warpeval.screen.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;

/** Runs the model-labelled passages of wording.tsv, where "\n" stands for a line break. */
class PolicyWordingTest {
  @ParameterizedTest(name = "{0}: {2}")
  @CsvFileSource(resources = "wording.tsv", delimiter = '\t', quoteCharacter = '¬')
  void decidesNothingWronglyAndHidesNoPolicy(String label, String file, String text) {
    List<Fact> facts = Prose.read(file, text.replace("\\n", "\n"));

    assertThat(facts)
        .filteredOn(Fact::established)
        .allMatch(
            fact -> Bearing.of(fact.key()).word().startsWith(label.replace("permit", "permis")));
    if (List.of("A", "E", "permit").contains(label)) {
      assertThat(facts).isNotEmpty();
    }
  }
}
