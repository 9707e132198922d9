package warpeval.protocol.measured;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.measure.records.Records;
import warpeval.testing.RawRecords;

class FloorTest {
  @ParameterizedTest
  @CsvSource({
    "2.3, 3.4, 0.14, true",
    "10, 10.2, 0.03, true",
    "10, 5, 0.15, true",
    "10, 2, 0.95, true",
    "10, 8, 0.15, false",
    "10, 0.9, 0.95, false",
    "10, 4.5, 0.45, false"
  })
  void aCeilingMustAgreeWithTheShare(double whole, double stubbed, double share, boolean differs) {
    assertThat(new Floor(run(whole), run(stubbed)).contradicts(share)).isEqualTo(differs);
  }

  private static Measurement run(double seconds) {
    return Records.measurement("file", RawRecords.of("run", seconds, null, Map.of()));
  }
}
