package warpeval.evidence.candle;

import warpeval.evidence.packet.Capability;

/** What a trace's declared coverage and its health leave of each plane. */
record Levels(Trace trace, boolean valid) {
  Capability declared(String what, boolean hasRecords) {
    Capability declared = trace.meta.coverage(what, hasRecords).invalidIf(!valid);
    return declared.downgradedIf(
        trace.failed() && declared.reaches(Capability.Level.COMPLETE), "the capture failed");
  }

  Capability hostTime() {
    if (valid && trace.failed()) {
      return Capability.unavailable("the capture failed");
    }
    return Capability.complete(
            trace.meta.timesWholeWork()
                ? "spans nest and are closed"
                : "spans nest and are closed, but on a GPU their time may be only launches")
        .invalidIf(!valid);
  }

  Capability deviceTime() {
    return declared("device_timing", !trace.intervals.isEmpty());
  }

  Capability denseSize() {
    Capability ops = declared("operations", !trace.ops.isEmpty());
    Capability best =
        trace.ops.isEmpty() && !trace.tensors.isEmpty() ? declared("tensors", true) : ops;
    return best.downgradedIf(
        trace.ops.stream().anyMatch(op -> op.denseBytes() == null)
            || trace.tensors.stream().anyMatch(tensor -> tensor.denseBytes() == null),
        "some sizes are unknown");
  }

  Capability logicalStorage() {
    return declared("logical_memory", !trace.memory.isEmpty());
  }

  Capability physicalMemory() {
    return declared("physical_memory", !trace.deviceMemory.isEmpty());
  }
}
