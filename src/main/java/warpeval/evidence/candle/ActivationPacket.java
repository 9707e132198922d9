package warpeval.evidence.candle;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Tally;
import warpeval.evidence.packet.Unit;

/** The activation evidence: a level and a ranking for each plane, and never one score. */
record ActivationPacket(Activations activations, Levels levels, Draft draft) {
  private static final int MOST_IN_JSON = 10_000;

  private record Ranked(Activation op, BigInteger value) {}

  void describe(boolean withFacts) {
    List<Activation> ops = activations.listed;
    Map<String, Capability> own = ownLevels();
    own.forEach(
        (name, capability) -> {
          if (!capability.reaches(Capability.Level.COMPLETE)) {
            draft.gap(
                "For activations, %s is %s: %s."
                    .formatted(
                        name.replace('_', ' '), capability.level().key(), capability.reason()));
          }
        });
    draft.details.put(
        "activations",
        Map.of(
            "levels",
            own,
            "unattributed_activation_storages",
            activations.unattributed,
            "operation_count",
            ops.size(),
            "operations",
            ops.subList(0, Math.min(ops.size(), MOST_IN_JSON))));
    if (!withFacts) {
      return;
    }
    draft.fact("activation_operations", "listed", ops.size(), Unit.COUNT, "measured_span");
    draft.fact(
        "unattributed_activation_storages",
        "all",
        activations.unattributed,
        Unit.COUNT,
        "measured_span");
    rank("host_time", Unit.NS, Activation::observedHostDurationNs);
    rank(
        "device_time",
        Unit.NS,
        op ->
            op.deviceTimings().stream()
                .map(Activation.DeviceTiming::busyNs)
                .max(Long::compare)
                .orElse(null));
    rank("dense_output", Unit.BYTES, Activation::denseOutputBytes);
    rank("allocated", Unit.BYTES, Activation::logicalAllocatedBytes);
    rank("live_time", Unit.NS, Activation::logicalStorageLiveDurationNs);
    rank("byte_nanoseconds", Unit.BYTE_NS, Activation::logicalByteNanoseconds);
    rank("retained", Unit.BYTES, Activation::logicalRetainedBytesAtMeasuredEnd);
  }

  private Map<String, Capability> ownLevels() {
    List<Activation> ops = activations.listed;
    Capability coverage = levels.declared("activations", !ops.isEmpty());
    Map<String, Capability> own = new LinkedHashMap<>();
    own.put("coverage", coverage);
    own.put("host_time", coverage.and(levels.hostTime()));
    own.put("device_time", deviceTime(coverage.and(levels.deviceTime())));
    own.put(
        "dense_output",
        coverage.downgradedIf(
            ops.stream().anyMatch(op -> op.denseOutputBytes() == null),
            "the size of an output is unknown"));
    own.put(
        "logical_memory",
        coverage
            .and(levels.logicalStorage())
            .downgradedIf(
                activations.unattributed > 0
                    || ops.stream().anyMatch(op -> op.logicalAllocatedBytes() == null),
                "not every storage can be given to one op"));
    own.put("physical_memory", Capability.unavailable("its samples name no op"));
    return own;
  }

  private Capability deviceTime(Capability declared) {
    if (declared.level() == Capability.Level.INVALID) {
      return declared;
    }
    return activations.offHostAndTimed == 0
        ? Capability.unavailable("no listed op has a time on a device")
        : declared.downgradedIf(
            activations.offHostAndTimed < activations.offHost,
            activations.offHostAndTimed
                + " of "
                + activations.offHost
                + " ops on a device have timings");
  }

  /** Ops that lack the figure are left out. The list is by id, so ties keep that order. */
  private void rank(String metric, Unit unit, Function<Activation, @Nullable Object> figure) {
    List<Ranked> ranked =
        activations.listed.stream()
            .flatMap(
                op ->
                    Stream.ofNullable(figure.apply(op))
                        .map(value -> new Ranked(op, new BigInteger(value.toString()))))
            .sorted(Comparator.comparing(Ranked::value).reversed())
            .limit(Tally.TOP)
            .toList();
    ranked.forEach(
        each ->
            draft.fact("activation_" + metric, each.op.opName(), each.value, unit, each.op.id()));
    ranked.stream()
        .limit(1)
        .filter(first -> first.value.signum() > 0)
        .forEach(
            first ->
                draft.finding(
                    "Activation with the most %s: %s, %s."
                        .formatted(
                            metric.replace('_', ' '),
                            InputLimits.brief(first.op.opName()),
                            unit.exact(first.value))));
  }
}
