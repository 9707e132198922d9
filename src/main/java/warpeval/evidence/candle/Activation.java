package warpeval.evidence.candle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An op that made an activation, with its cost in each plane. What is not known is null.
 *
 * @param logicalByteNanoseconds in decimal, since it can take more than 64 bits
 */
record Activation(
    String id,
    String opName,
    List<String> classificationSources,
    long observedHostDurationNs,
    @Nullable Long denseOutputBytes,
    List<DeviceTiming> deviceTimings,
    @Nullable Long logicalAllocatedBytes,
    @Nullable Long logicalStorageCount,
    @Nullable Long logicalStorageLiveDurationNs,
    @Nullable String logicalByteNanoseconds,
    @Nullable Long logicalRetainedBytesAtMeasuredEnd) {

  /** Times on different clocks are never added. */
  record DeviceTiming(String device, String clockId, long busyNs) {}
}
