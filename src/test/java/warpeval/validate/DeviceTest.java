package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Json;

class DeviceTest extends SampleFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          warp       | /timing/device            | "cpu"      | not-cuda
          warp_cold  | /timing/warp_device/alias | "cpu"      | not-cuda
          warp       | /timing/warp_device       | null       | device-unchecked
          warp       | /timing/warp_candidate    | false      | record-missing
          warp_small | /timing/statistic         | "dispatch" | not-synchronized
          warp       | /returncode               | -9         | record-failed
          sorted     | /error                    | "killed"   | record-failed
          sorted     | /check                    | {"wrong":3} | record-failed
          warp_small | /null_test/pass           | false      | null-test-failed
          warp       | /null_test/pass           | null       | null-test-undecided
          warp       | /null_test                | null       | null-test-undecided
          tiles      | /env/commit               | "0123abcd" | commit-mismatch
          warp       | /env/commit               | "unknown"  | commit-unchecked
          """)
  void judgesTheRecordBehindARow(String name, String field, String json, String code)
      throws IOException {
    assertThat(sample.set(name, field, Json.MAPPER.readTree(json)).codes()).containsExactly(code);
  }

  @Test
  void aWarpFigureNeedsARecord() {
    assertThat(sample.forget("warp").codes()).containsExactly("record-missing");
  }

  @Test
  void aColdRunNeedsNoNullTest() {
    assertThat(sample.set("warp_cold", "/null_test", null).codes()).isEmpty();
  }

  @Test
  void aDiscardedRunDoesNotSpoilItsRepeat() {
    sample.set("warp", "/null_test/pass", false).add(Sample.SWEEP, "warp", 50_000, 0.0451, 611);
    assertThat(sample.codes()).isEmpty();
  }

  @Test
  void onlyTheConstructorAdmitsTheTestDouble() {
    sample.set("warp", "/timing/warp_device/name", "CUDA test double");
    assertThat(sample.codes()).containsExactly("test-double");
    assertThat(new Validator(true).validate(sample.write(), null).findings()).isEmpty();
  }

  @Test
  void aRecordMayAbbreviateTheCommit() {
    assertThat(sample.set("warp", "/env/commit", "c0ffee5-dirty").codes()).isEmpty();
  }

  @Test
  void anUnusedRecordOfAnotherCommitIsAWarning() {
    sample.add(Sample.SWEEP, "older", 7, 1, 1).set("older", "/env/commit", "0123abcd");
    assertThat(sample.codes()).containsExactly("commit-stray");
  }
}
