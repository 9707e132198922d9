package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.validate.skill.BothSides;

class StateTest extends SampleFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "incomplete — a CUDA device is missing for B1",
        "`incomplete` - no patch for B1.",
        "aborted — Gate F for the shadows",
        "Aborted: Contract for B1",
        "aborted — Threshold time<=20ms for B1"
      })
  void anEndingThatGivesItsReasonNeedsNoWarpFigure(String state) {
    assertThat(sample.withoutWarp().inState(state).codes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "done, state-unknown",
    "complete for the most part, state-unknown",
    "aborted, state-unexplained",
    "aborted — we stopped at B1, state-unexplained",
    "incomplete, state-unexplained",
    "incomplete — evidence is missing for B1, state-unexplained"
  })
  void aStateNamesItsReason(String state, String code) {
    assertThat(sample.inState(state).codes()).containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          0 outputs regressed => 1,200 outputs regressed
          0 outputs corrected, 0 outputs regressed. => not measured
          a dropped roof was caught => no
          370 µs | 4.5× slower => not measured | —
          83 µs | 370 µs | 4.5× slower => not measured | 370 µs | —
          `solutions/warp.patch`, => failed the contract,
          """)
  void completeMustBeEarned(String sound, String gap) {
    assertThat(sample.swap(sound, gap).codes()).containsExactly("state-unearned");
  }

  @Test
  void completeNeedsAWarpTime() {
    assertThat(sample.withoutWarp().codes()).containsExactly("state-unearned");
  }

  @Test
  void aCensusAloneServesGateFButIsNotComplete() {
    sample.cut("## B1", "## Caveats").swap("| B1 |", "| — |").without(Sample.PATCH);
    assertThat(sample.codes()).containsExactly("state-unearned");
    assertThat(sample.inState("aborted — Gate F for the shadows").codes()).isEmpty();
  }

  @Test
  void anIncompleteReportMayHoldNoMeasurement() {
    sample.cut("## B1", "## Caveats").cut("| B1 |", "\n## Caveats");
    sample.swap("From `results/stages.jsonl`.", "Nothing is in `results/` or `solutions/` yet.");
    sample.without(Sample.CENSUS).without(Sample.SWEEP).without(Sample.PATCH);
    assertThat(sample.inState("incomplete — a workload is missing").codes()).isEmpty();
  }

  @Test
  void theSummaryMayFollowOnTheNextLine() {
    assertThat(sample.swap("complete\n\n", "complete\n").codes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 outputs corrected, 5 outputs regressed          | 2 | 5
          it corrected 2 outputs and regressed 5 outputs    | 2 | 5
          regressions: 5; corrections: 2                    | 2 | 5
          corrected=2 regressed=5                           | 2 | 5
          2 of 1,000 corrected / 5 of 1,000 regressed       | 2 | 5
          corrected 2/900, regressed 5/900                  | 2 | 5
          two were corrected and none regressed             | 2 | 0
          no corrections, no regressions                    | 0 | 0
          B1 1 corrected, 0 regressed; B2 1 corrected, 5 regressed | 2 | 5
          """)
  void readsBothCounts(String words, long corrected, long regressed) {
    assertThat(BothSides.read(words)).contains(new BothSides(corrected, regressed));
  }
}
