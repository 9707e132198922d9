package warpeval.protocol.measured;

import org.jspecify.annotations.Nullable;

/** The cores that a case could use, by its affinity mask and its quota, and those of its node. */
public record Cores(int usable, @Nullable Integer ofNode) {
  public boolean few() {
    return ofNode != null && 2 * usable < ofNode;
  }
}
