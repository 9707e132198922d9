package warpeval.protocol;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Figures that were read from one raw record.
 *
 * @param file the record's file, relative to the report
 * @param name the record's case: a variant, then a regime's suffix
 * @param samples every timed sample, in seconds
 * @param nullRatio how the time grew with four times the work
 */
public record Measurement(
    String file,
    String name,
    double seconds,
    List<Double> samples,
    Map<String, Double> phases,
    @Nullable Double nullRatio,
    @Nullable Long hostBytes,
    @Nullable CudaDevice device,
    @Nullable Long deviceBytes) {
  public Measurement {
    if (Regime.variantOf(name).equals(Solution.WARP) && device == null) {
      throw new IllegalArgumentException("a Warp measurement needs a CUDA device");
    }
  }

  public boolean overlaps(Measurement other) {
    return Collections.min(samples) <= Collections.max(other.samples)
        && Collections.min(other.samples) <= Collections.max(samples);
  }
}
