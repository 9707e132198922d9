package warpeval.protocol.measured;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SizeSeriesTest {
  private static SizeSeries series(double[] one, double[] other) {
    List<SizeSeries.Point> points = new ArrayList<>();
    for (int at = 0; at < one.length; at++) {
      points.add(point("one", at, one[at]));
      points.add(point("other", at, other[at]));
    }
    return new SizeSeries("points", 100, null, points, List.of());
  }

  /** A negative time stands for running out of memory. */
  private static SizeSeries.Point point(String variant, int decade, double seconds) {
    long size = Math.round(Math.pow(10, decade + 1));
    return seconds < 0
        ? new SizeSeries.Point(variant, size, SizeSeries.Result.OUT_OF_MEMORY, null, "f", "")
        : new SizeSeries.Point(
            variant,
            size,
            SizeSeries.Result.MEASURED,
            new Measurement(
                "f",
                variant,
                seconds,
                List.of(seconds),
                Map.of(),
                Map.of(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null),
            "f",
            "");
  }

  @Test
  void aBracketRunsFromOneMeasuredDifferenceToTheOppositeOne() {
    assertThat(
            series(new double[] {1, 2, 7, 90}, new double[] {5, 5, 6, 9})
                .crossovers("one", "other"))
        .containsExactly(
            new SizeSeries.Crossover(new SizeSeries.Bracket(100, 10_000), "one", "other"));
  }

  @Test
  void aLeadTooSmallToCountIsNoCrossover() {
    assertThat(series(new double[] {1, 7}, new double[] {5, 5}).crossovers("one", "other"))
        .isEmpty();
  }

  @Test
  void runningOutOfMemoryIsACapacityAndNoCrossover() {
    SizeSeries series = series(new double[] {1, 2, -1}, new double[] {5, 5, 6});
    assertThat(series.crossovers("one", "other")).isEmpty();
    assertThat(series.capacity("one")).contains(new SizeSeries.Bracket(100, 1000));
    assertThat(series.capacity("other")).isEmpty();
  }
}
