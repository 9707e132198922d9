package warpeval.protocol.plan;

import java.util.Optional;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;

/**
 * A threshold that Warp must meet at the captured size.
 *
 * @param limit in seconds, in bytes, or a ratio
 */
public record Requirement(Quantity quantity, double limit, String text) {
  /** What a threshold bounds: time and memory from above, the speed-up from below. */
  public enum Quantity {
    TIME,
    MEMORY,
    DEVICE_MEMORY,
    SPEEDUP
  }

  public boolean boundsTime() {
    return quantity == Quantity.TIME || quantity == Quantity.SPEEDUP;
  }

  public String figure(Measurement warp, Measurement strongest) {
    return switch (quantity) {
      case TIME -> "a warm Warp call took " + Figures.time(warp.seconds());
      case MEMORY ->
          "the Warp process peaked at "
              + Optional.ofNullable(warp.hostBytes()).map(Figures::memory).orElse("an unknown size")
              + " on the host";
      case DEVICE_MEMORY ->
          "the Warp process peaked at "
              + Gauge.seeing(warp)
                  .map(
                      gauge ->
                          Figures.memory((double) gauge.peak(warp).orElseThrow())
                              + (gauge == Gauge.PROCESS
                                  ? " on the device"
                                  : " in its device allocators"))
                  .orElse("an unknown size on the device");
      case SPEEDUP ->
          "a warm call took %s in Warp and %s in %s"
              .formatted(
                  Figures.time(warp.seconds()),
                  Figures.time(strongest.seconds()),
                  strongest.name());
    };
  }

  /** Empty when the figure that would decide it is not available. */
  public Optional<Boolean> metBy(Measurement warp, Measurement strongest) {
    return switch (quantity) {
      case TIME -> Optional.of(warp.seconds() <= limit);
      case MEMORY -> Optional.ofNullable(warp.hostBytes()).map(bytes -> bytes <= limit);
      case DEVICE_MEMORY ->
          Gauge.seeing(warp).flatMap(gauge -> gauge.peak(warp)).map(bytes -> bytes <= limit);
      case SPEEDUP -> Optional.of(strongest.seconds() / warp.seconds() >= limit);
    };
  }
}
