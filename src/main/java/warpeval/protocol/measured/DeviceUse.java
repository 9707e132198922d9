package warpeval.protocol.measured;

import org.jspecify.annotations.Nullable;

/**
 * The GPU that held a case's data or did its work, through whichever library.
 *
 * @param allocatorBytes the libraries' own peaks, which leave out the CUDA context
 * @param otherTenants the most other processes that were seen on it, before, during or after the
 *     case
 * @param utilizationPercent the higher of the two readings
 */
public record DeviceUse(
    String device,
    @Nullable Long allocatorBytes,
    @Nullable Integer otherTenants,
    @Nullable Integer utilizationPercent) {
  /** A desktop alone keeps a GPU a little busy. */
  private static final int BUSY_PERCENT = 10;

  /** A container may hide the tenants, but not their work. */
  public boolean contended() {
    return (otherTenants != null && otherTenants > 0)
        || (utilizationPercent != null && utilizationPercent >= BUSY_PERCENT);
  }
}
