package warpeval.protocol.measured;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.validate.page.Ratio;

class FiguresTest {
  @ParameterizedTest
  @CsvSource({
    "2, 2.0 s",
    "0.9996, 1.0 s",
    "0.1263, 130 ms",
    "0.000212, 210 µs",
    "1234, 1200 s",
    "0.001, 1.0 ms"
  })
  void timesHaveTwoDigits(double seconds, String text) {
    assertThat(Figures.time(seconds)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"1.46, 1, same", "1.54, 1, 1.5× faster", "1, 1.46, same", "1, 66.6, 67× slower"})
  void theThresholdComesBeforeRounding(double baseline, double other, String text) {
    assertThat(Figures.timeRatio(baseline, other)).isEqualTo(text);
  }

  /** The harness's tests read the same file. */
  @ParameterizedTest
  @CsvFileSource(resources = "/warpeval/ratios-at-the-threshold.csv", numLinesToSkip = 1)
  void theEngineAndTheValidatorDrawTheLineWhereTheHarnessDoes(
      double baseline, double other, boolean differs) {
    String words = Figures.timeRatio(baseline, other);
    assertThat(!words.equals("same")).isEqualTo(differs);
    assertThat(Ratio.Scale.TIME.write(baseline, other)).isEqualTo(words);
  }

  @Test
  void aStoredReportThatCalledTheBoundarySameStaysValid() {
    assertThat(new Ratio.Same().holdsFor(0.3, 0.2)).isTrue();
    assertThat(new Ratio.Same().holdsFor(3, 2)).isFalse();
  }
}
