package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.validate.common.Validation;

class TruthTest extends SampleFixture {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          45 ms => 46 ms => time-mismatch
          45 ms => 45 s => time-mismatch
          720 ms => 700 ms => time-mismatch
          | Sorted roofs | 1.7 s | same => | Sorted roofs | 2.4 s | same => time-mismatch
          | 2.9 s | 5.2 s | 1.8× slower | 940 => | 2.4 s | 5.2 s | 2.2× slower | 940 => time-mismatch
          50 roofs => 50,000 roofs => time-mismatch memory-mismatch
          610 MiB => 620 MiB => memory-mismatch
          48 MiB => 50 MiB => memory-mismatch
          1900 MiB host => 1900 MiB host / 48 MiB device => memory-mismatch
          54× faster => 53× faster => ratio-mismatch
          54× faster => 54× slower => ratio-mismatch
          54× faster => same => ratio-mismatch
          2.0× more => 2.0× less => ratio-mismatch
          1.7 s | same => 1.7 s | 1.5× faster => ratio-mismatch
          1.7 s | same => not measured | same => ratio-unfounded
          case `warp` => case `sorted` => record-missing
          case `sorted` => case `warp` => record-missing
          case `sorted` => case `shuffled` => record-missing
          54× faster => — => ratio-omitted
          45 ms => 45.2 ms => figure-digits
          """)
  void findsTheOneFault(String sound, String faulty, String codes) {
    assertThat(sample.swap(sound, faulty).codes()).containsExactly(codes.split(" "));
  }

  @Test
  void theFindingGivesTheRecordedFigure() {
    assertThat(sample.swap("45 ms", "31 ms").validate().findings().get(0).message())
        .contains("results/rays.jsonl:3 gives 45 ms");
  }

  @Test
  void aRatioComparesOneSize() {
    sample.add(Sample.SWEEP, "warp", 500, 0.0011, 611);
    assertThat(sample.swap("45 ms | 54×", "1.1 ms | 2200×").codes())
        .containsExactly("ratio-unfounded");
  }

  @Test
  void timeAndMemoryComeFromOneCase() {
    sample.add(Sample.SWEEP, "warp", 500, 0.0011, 555);
    assertThat(sample.swap("610 MiB", "560 MiB").codes()).containsExactly("memory-mismatch");
  }

  @Test
  void rowsThatNameNoCaseBelongToTheirSide() {
    sample.swap("case `baseline` in", "").swap("case `sorted` in", "").swap("case `warp` in", "");
    assertThat(sample.codes()).isEmpty();
    assertThat(sample.swap("| 45 ms | 54× faster", "| 1.7 s | same").codes())
        .containsExactly("time-mismatch");
  }

  @Test
  void byteCountsOutrankMegabytes() {
    sample.set("warp", "/device/process_bytes", 72 << 20);
    assertThat(sample.swap("48 MiB", "72 MiB").codes()).isEmpty();
  }

  @Test
  void aMemoryRatioMayCountBothDomains() {
    assertThat(sample.swap("1.5× less", "same").codes()).isEmpty();
  }

  @Test
  void aLargeStageNeedsARowAndASmallOneDoesNot() {
    sample.add(Sample.CENSUS, "total", 50_000, 3.3, 931).add(Sample.CENSUS, "log", 1, 0.1, 40);
    assertThat(sample.codes()).isEmpty();
    assertThat(sample.add(Sample.CENSUS, "render", 1, 0.5, 40).codes())
        .containsExactly("stage-omitted");
  }

  @Test
  void aFigureThatCannotBeCheckedIsNotValid() {
    Validation validation = sample.file(Sample.CENSUS, "{\"shadows\": 2.43}\n").validate();
    assertThat(validation.valid()).isFalse();
    assertThat(Sample.codes(validation)).containsExactly("figure-unchecked");
  }

  @Test
  void anEmptySourceIsAnError() {
    assertThat(sample.file(Sample.CENSUS, "").codes()).containsExactly("record-missing");
  }

  @Test
  void aLineThatIsNoJsonIsAWarning() {
    assertThat(sample.file("results/cut.jsonl", "{\"a\": NaN}\n{\"b\":").validate().findings())
        .extracting(finding -> finding.code() + ":" + finding.line())
        .containsExactly("json-unreadable:2");
  }

  @Test
  void aRatioOfTwoHostsIsRefusedAndOneThatMayBeIsSaid() {
    sample.set("warp", "/env/cores", 64).set("baseline", "/env/cores", 4);
    assertThat(sample.codes()).containsExactly("host-unchecked");
    sample.set("warp", "/env/host", "north").set("baseline", "/env/host", "south");
    assertThat(sample.codes()).containsExactly("ratio-unfounded");
  }

  @Test
  void aTimeInTheSummaryThatNoRecordGivesIsPointedOut() {
    assertThat(sample.saying("A call took 45 ms.").codes()).isEmpty();
    assertThat(sample.saying("Then it took 31 ms.").codes()).containsExactly("summary-unchecked");
  }

  @Test
  void aRecordWithItsFieldsAtTheTopIsCheckedLikeAnyOther() {
    sample.flatten();
    assertThat(sample.codes()).isEmpty();
    assertThat(sample.set("warp", "/seconds", 1.0).codes()).contains("time-mismatch");
  }
}
