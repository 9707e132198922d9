package warpeval.protocol.measured;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.routes.Route;

/**
 * Figures that were read from one raw record.
 *
 * @param file the record's file, relative to the report
 * @param name the record's case: a route, then a regime's suffix
 * @param samples every timed sample, in seconds
 * @param phases seconds by {@link Phase#key}
 * @param totals seconds from the start of a process to the end of its first 1, 10 and 100 calls
 * @param nullRatio how the time grew with four times the work
 * @param nullUndecided whether that test could not tell if the timer had waited for the work
 * @param retainedBytes host memory that the calls left allocated
 * @param device the one that Warp resolved, for a Warp route
 * @param deviceBytes the peak that NVML gave for the process
 * @param deviceUse null for a case on the host alone, and in older journals
 */
public record Measurement(
    String file,
    String name,
    double seconds,
    List<Double> samples,
    Map<String, Double> phases,
    Map<Integer, Double> totals,
    @Nullable Double nullRatio,
    @Nullable Long hostBytes,
    @Nullable Long retainedBytes,
    @Nullable CudaDevice device,
    @Nullable Long deviceBytes,
    @Nullable Boolean nullUndecided,
    @Nullable DeviceUse deviceUse,
    @Nullable Cores cores) {

  public Measurement {
    if (Route.isWarp(Regime.routeOf(name)) && device == null) {
      throw new IllegalArgumentException("a Warp measurement needs a CUDA device");
    }
  }

  public boolean onDevice() {
    return deviceUse != null || device != null || deviceBytes != null;
  }

  public boolean contended() {
    return deviceUse != null && deviceUse.contended();
  }

  public Optional<Double> phase(Phase phase) {
    return Optional.ofNullable(phases.get(phase.key()));
  }

  /** Four calls take about four times as long as one, unless something else is being timed. */
  public boolean hasUnsoundNullTest() {
    return Boolean.TRUE.equals(nullUndecided)
        || (nullRatio != null && (nullRatio < 2 || nullRatio > 8));
  }

  public boolean overlaps(Measurement other) {
    return Collections.min(samples) <= Collections.max(other.samples)
        && Collections.min(other.samples) <= Collections.max(samples);
  }
}
