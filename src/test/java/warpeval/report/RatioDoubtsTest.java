package warpeval.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import warpeval.measure.records.Records;
import warpeval.report.document.Ratios;
import warpeval.testing.RawRecords;

/** A ratio says what it rests on, where that is little. */
class RatioDoubtsTest {
  private static String againstToday(ObjectNode route) {
    ObjectNode today = RawRecords.of("baseline", List.of(1.0, 1.0, 1.1), null, Map.of());
    return Ratios.compared(Records.measurement("f", today), Records.measurement("f", route), "")
        .plain();
  }

  private static ObjectNode route(Double... samples) {
    return RawRecords.of("route", List.of(samples), null, Map.of());
  }

  @Test
  void oneSampleIsSaidEvenWhereNoDifferenceIsFound() {
    assertThat(againstToday(route(0.1))).isEqualTo("10× faster than today's code (one sample)");
    assertThat(againstToday(route(0.9))).isEqualTo("the same as today's code (one sample)");
  }

  @Test
  void aNullTestIsUnsoundIfItIsFarFromFourOrUndecided() {
    ObjectNode route = route(0.1, 0.1, 0.1);
    ObjectNode test = route.putObject("null_test").put("pass", true).put("observed_ratio", 3.9);
    assertThat(againstToday(route)).isEqualTo("10× faster than today's code");
    for (double ratio : new double[] {1.5, 30}) {
      test.put("observed_ratio", ratio);
      assertThat(againstToday(route)).endsWith("(timer check failed)");
    }
    test.put("observed_ratio", 3.9).putNull("pass");
    assertThat(againstToday(route)).endsWith("(timer check failed)");
  }
}
