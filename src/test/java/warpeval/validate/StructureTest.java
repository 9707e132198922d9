package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructureTest extends SampleFixture {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          evaluation/v1 => evaluation/v2 => schema-line
          Warp evaluation evidence => notes => title
          2025-06-30 => 2025-06-31 => field-invalid
          `c0ffee5a1b2c3d4e5f60718293a4b5c6d7e8f901` => `main` => field-invalid
          0 outputs corrected, 0 outputs regressed => all good => field-invalid
          **Cause.** => Because => field-missing
          **Oracle:** exact ray and triangle tests. => **Oracle:** => field-missing
          **State variable:** => Also => field-missing
          `benchmarks/README.md` => the drivers => field-missing
          One seam was measured. Curved roofs were not. => '' => summary-missing
          Curved roofs were not. => '' => summary-length
          a filled cache, => '' => environment-gap
          (`sundial/shade.py:31`) => '' => seam-heading
          Caveats that bound these numbers => Limits => section-missing
          Time difference => Speed-up => table-columns
          | Regime | => | Size | => table-missing
          One-shot cold process => First run => row-missing
          | B1 | => | B2 | => census-mismatch
          `cast_shadows` | 2.4 s => `cast_shadows` | 2400 ms => census-mismatch
          Gate B: reads files => '' => cell-empty
          1.7 s => 1.7 => cell-format
          1.7 s => ~1.7 s => cell-format
          1.7 s => 1.7 s (estimated) => cell-format
          1.7 s => 0 ms => cell-format
          1900 MiB host => 1900 MiB => cell-format
          54× faster => 54× => cell-format
          54× faster => 54× less => cell-format
          night => <what, if anything> => placeholder
          night => <2 to 5 items> => placeholder
          night => <summary> => placeholder
          night => night <!-- ask again --> => html-comment
          """)
  void findsTheOneFault(String sound, String faulty, String code) {
    assertThat(sample.swap(sound, faulty).codes()).containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          '## Caveats' => '## Environment' => '## Correctness' => section-order
          **Authorization => **Evaluation => **Commit => field-order
          | Warp mesh => '### Comp' => | Sorted => row-order
          '# Sundial' => **Commit => **Report => schema-line
          """)
  void findsWhatIsOutOfOrder(String from, String upTo, String before, String code) {
    String part = sample.between(from, upTo).strip() + "\n";
    assertThat(sample.swap(part, "").swap(before, part + before).codes()).containsExactly(code);
  }

  @Test
  void aSectionAppearsOnce() {
    String caveats = sample.between("## Caveats", "## Environment");
    assertThat(sample.swap(caveats, caveats + caveats).codes()).containsExactly("section-repeated");
  }

  @Test
  void aMeasuredCensusNamesItsSource() {
    assertThat(sample.swap("`results/stages.jsonl`", "a profile").codes())
        .contains("census-source");
  }

  @Test
  void correctnessIsRequiredOnceAPrototypeRan() {
    assertThat(sample.cut("## Correctness", "## Caveats").codes())
        .containsExactly("section-missing");
  }

  @Test
  void furtherSectionsAreWelcome() {
    sample.swap("## Caveats", "## Packaging\n\n- One extra.\n\n## Caveats");
    assertThat(sample.swap("## Correctness", "### Costs\n\n- A compile.\n\n## Correctness").codes())
        .isEmpty();
  }

  @Test
  void aValueMayStandBelowItsLabel() {
    assertThat(sample.swap("**Workload:** ", "**Workload:**\n\n- ").codes()).isEmpty();
  }
}
