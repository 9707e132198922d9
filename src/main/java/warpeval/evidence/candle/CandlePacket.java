package warpeval.evidence.candle;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import warpeval.evidence.candle.Trace.Span;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.packet.Costs;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Page;
import warpeval.evidence.packet.Plane;
import warpeval.evidence.packet.Run;
import warpeval.evidence.packet.Tally;
import warpeval.evidence.packet.Unit;
import warpeval.protocol.measured.Figures;

/** What a checked candle-graph trace shows. */
record CandlePacket(Trace trace, SpanTree tree, Storages storages, Input input, Draft draft) {
  private static final int SLOWEST = 8;
  private static final int SLOWEST_IN_FINDINGS = 5;

  void describe() {
    var levels = new Levels(trace, draft.health.trusted());
    boolean sound = levels.valid() && !trace.failed();
    draft.plane(Plane.HOST_TIME, levels.hostTime());
    draft.plane(Plane.DEVICE_TIME, levels.deviceTime());
    draft.plane(Plane.DENSE_SIZE, levels.denseSize());
    draft.plane(Plane.LOGICAL_STORAGE, levels.logicalStorage());
    draft.plane(Plane.PHYSICAL_MEMORY, levels.physicalMemory());
    if (trace.meta.isOld()) {
      draft.keepPlanesOutOfGaps();
    }
    if (trace.failed()) {
      draft.partial("the capture failed");
    }
    if (sound) {
      times();
      gradients();
      memory();
      checkpoints();
    }
    if (!trace.meta.isOld()) {
      var activations = new Activations(trace, tree, storages, input);
      if (!activations.listed.isEmpty()
          || activations.unattributed > 0
          || trace.meta.declaresComplete("activations")) {
        new ActivationPacket(activations, levels, draft).describe(sound);
      }
    }
    forComparison();
  }

  private void times() {
    long total = tree.measuredSpan().map(tree::total).orElseThrow();
    draft.provenance.put("total_ms", milliseconds(total));
    draft.fact(
        "measured_total",
        tree.measuredSpan().orElseThrow().name(),
        total,
        Unit.NS,
        "measured_span");
    List<Span> slowest =
        tree.measuredSubtree().stream()
            .filter(span -> !span.kind().equals("op"))
            .sorted(Comparator.comparingLong(tree::self).reversed().thenComparing(Span::id))
            .limit(SLOWEST)
            .toList();
    slowest.forEach(
        span -> draft.fact("span_self_time", span.name(), tree.self(span), Unit.NS, span.id()));
    slowest.stream()
        .limit(SLOWEST_IN_FINDINGS)
        .forEach(
            span ->
                draft.finding(
                    "%s has %s ms of self time."
                        .formatted(InputLimits.brief(span.name()), milliseconds(tree.self(span)))));
    List<Tally.Entry> busy =
        Activations.busy(
                trace.intervals.stream().filter(each -> tree.isMeasured(each.span())).toList(),
                input)
            .stream()
            .map(
                each ->
                    new Tally.Entry(each.device() + ", clock " + each.clockId(), 0, each.busyNs()))
            .toList();
    draft.top("device_busy_time", "busy time", busy, Unit.NS, "device_interval");

    draft.costs.total(total / 1e9);
    tree.measuredSubtree().forEach(span -> draft.costs.addNamed(span.name(), tree.total(span)));
    if (!trace.meta.timesWholeWork()) {
      draft.costs.unfit(Costs.ONLY_LAUNCHES);
    }
    if (trace.meta.trains()) {
      draft.costs.unfit(Costs.BACKWARD_PASS);
    }
  }

  private void gradients() {
    if (!trace.gradients.isEmpty()) {
      draft.finding(
          "%s recorded, of which %s not present."
              .formatted(
                  Figures.count(trace.gradients.size(), "gradient"),
                  trace.gradients.stream()
                      .filter(each -> !each.state().equals("present"))
                      .count()));
    }
    trace.statistics.stream()
        .filter(each -> each.nonFinite() > 0)
        .limit(Tally.TOP)
        .forEach(
            each ->
                draft.fact(
                    "non_finite_elements",
                    each.label(),
                    each.nonFinite(),
                    Unit.COUNT,
                    each.span()));
  }

  private void memory() {
    if (!trace.memory.isEmpty()) {
      draft.fact("logical_peak", "all devices", storages.logicalPeak(), Unit.BYTES, "memory");
    }
    Map<String, Long> used = new HashMap<>();
    trace.deviceMemory.forEach(
        sample ->
            Optional.ofNullable(sample.used())
                .ifPresent(bytes -> used.merge(sample.device(), bytes, Math::max)));
    draft.top(
        "physical_peak",
        "device memory in a sample",
        used.entrySet().stream()
            .map(each -> new Tally.Entry(each.getKey(), 0, each.getValue()))
            .toList(),
        Unit.BYTES,
        "device_memory");
  }

  private void checkpoints() {
    draft.sections.add(
        Page.Section.table(
            "Tensor checkpoints",
            "id, shape, dtype, device, size, requires grad",
            trace.tensors,
            tensor ->
                List.of(
                    Page.name(tensor.id()),
                    Page.name(tensor.shape().toString()),
                    Page.name(tensor.dtype()),
                    Page.name(tensor.device()),
                    Page.orUnknown(tensor.denseBytes(), Unit.BYTES),
                    tensor.requiresGrad() ? "yes" : "no")));
    draft.sections.add(
        Page.Section.table(
            "Gradient evidence",
            "parameter, state, norm",
            trace.gradients,
            gradient ->
                List.of(
                    Page.name(gradient.parameter()),
                    gradient.state(),
                    requireNonNullElse(gradient.norm(), "none"))));
  }

  private void forComparison() {
    tree.measuredSpan()
        .filter(Span::closed)
        .ifPresent(span -> draft.run.total("measured time", tree.total(span), Unit.NS));
    draft.run.spans.addAll(tree.byPath(input).entries());
    draft.run.peakBytes = storages.devicePeak();
    trace.gradients.forEach(
        gradient ->
            draft.run.gradients.put(
                gradient.parameter(), new Run.Gradient(gradient.state(), gradient.norm())));
  }

  private static String milliseconds(long nanoseconds) {
    return String.format(Locale.ROOT, "%.2f", nanoseconds / 1e6);
  }
}
