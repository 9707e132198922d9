package warpeval.evidence.candle;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.evidence.candle.Trace.Span;
import warpeval.evidence.input.Fields;
import warpeval.evidence.packet.Health;

/** The health checks on spans, on the records that refer to them, and on how the trace ends. */
record StructureChecks(Trace trace, SpanTree tree, Health health) {
  void run() {
    long roots = count(span -> span.parent().isEmpty());
    long measured = count(Span::measured);
    health.errorIf(roots != 1, "root_count", "The trace has %s root spans, not 1.", roots);
    health.errorIf(
        measured != 1 && !trace.failed(),
        "measurement_count",
        "The trace has %s measured spans, not 1.",
        measured);
    trace.spans.values().forEach(this::span);
    Stream.of(
            trace.ops.stream().map(Trace.Op::span),
            trace.tensors.stream().map(Trace.Tensor::span),
            trace.memory.stream().map(Trace.Memory::span),
            trace.intervals.stream().map(Trace.Interval::span),
            trace.statistics.stream().map(Trace.Statistics::span))
        .flatMap(ids -> ids)
        .forEach(
            id ->
                health.errorIf(
                    !trace.spans.containsKey(id),
                    "unknown_span",
                    "A record names the span %s, which is not there.",
                    id));
    edges();
    if (!trace.meta.isOld()) {
      records();
      terminal();
      labels();
    }
    absences();
  }

  /** How many records of each kind there are. */
  void count(Map<String, Long> coverage) {
    coverage.put("spans", count(span -> true));
    coverage.put("closed_spans", count(Span::closed));
    coverage.put("root_spans", count(span -> span.parent().isEmpty()));
    coverage.put("measured_spans", count(Span::measured));
    coverage.put("operations", (long) trace.ops.size());
    coverage.put("tensors", (long) trace.tensors.size());
    coverage.put("memory_events", (long) trace.memory.size());
    coverage.put("device_memory_samples", (long) trace.deviceMemory.size());
    coverage.put("gradients", (long) trace.gradients.size());
    long calls = trace.edges.stream().filter(Trace.Edge::call).count();
    coverage.put(trace.meta.isOld() ? "edges" : "call_edges", calls);
    if (!trace.meta.isOld()) {
      coverage.put("data_edges", trace.edges.size() - calls);
      coverage.put("device_intervals", (long) trace.intervals.size());
    }
    steps().forEach(step -> coverage.put(step + "_spans", count(span -> span.step().equals(step))));
  }

  private void span(Span span) {
    String id = span.id();
    health.errorIf(!span.closed() && !trace.failed(), "open_span", "The span %s never ends.", id);
    health.warningIf(!span.closed() && trace.failed(), "open_span", "The span %s never ends.", id);
    Span parent = tree.parent(span).orElse(null);
    health.errorIf(
        parent == null && !span.parent().isEmpty(),
        "unknown_parent",
        "The parent of the span %s is not there.",
        id);
    health.errorIf(
        !tree.isRooted(span), "span_cycle", "The span %s is in or under a cycle of parents.", id);
    health.errorIf(
        parent != null
            && parent.closed()
            && span.closed()
            && !holds(parent, span.start(), span.length()),
        "child_outside_parent",
        "The span %s is not within its parent.",
        id);
    health.errorIf(
        trace.meta.isOld()
            && span.closed()
            && tree.children(span).stream().mapToLong(Span::length).reduce(0, Math::addExact)
                > span.length(),
        "children_exceed_parent",
        "The children of the span %s take longer than it does.",
        id);
  }

  private void edges() {
    Set<String> tensors = new HashSet<>();
    trace.tensors.forEach(tensor -> tensors.add(tensor.id()));
    for (Trace.Op op : trace.ops) {
      tensors.add(op.output());
      tensors.addAll(op.inputs());
    }
    for (Trace.Edge edge : trace.edges) {
      Span to = trace.spans.get(edge.to());
      String name = edge.from() + " to " + edge.to();
      if (!edge.call()) {
        boolean empty = edge.from().isBlank() || edge.to().isBlank();
        health.errorIf(empty, "empty_data_edge_endpoint", "A data edge lacks an end.");
        health.errorIf(
            !empty && !(tensors.contains(edge.from()) && tensors.contains(edge.to())),
            "unknown_data_edge_tensor",
            "The edge from %s names a tensor that is not there.",
            name);
      } else if (to == null || !trace.spans.containsKey(edge.from())) {
        health.error(
            trace.meta.isOld() ? "unknown_edge_span" : "unknown_call_edge_span",
            "The edge from %s names a span that is not there.",
            name);
      } else if (!trace.meta.isOld()) {
        health.errorIf(
            !to.parent().equals(edge.from()),
            "call_edge_hierarchy_mismatch",
            "The edge from %s is not from parent to child.",
            name);
        health.errorIf(
            to.closed() && to.length() != edge.duration(),
            "call_edge_duration_mismatch",
            "The edge from %s differs in length from its span.",
            name);
      }
    }
  }

  private void records() {
    for (Trace.Op op : trace.ops) {
      Span span = trace.spans.get(op.span());
      health.errorIf(
          span != null && span.closed() && !holds(span, op.start(), op.duration()),
          "operation_outside_span",
          "The op %s is not within the span %s.",
          op.name(),
          op.span());
    }
    health.errorIf(
        trace.intervals.stream().anyMatch(interval -> interval.duration() == 0),
        "empty_device_interval",
        "A device interval has no length.");
    health.errorIf(
        trace.deviceMemory.stream().anyMatch(Trace.Sample::empty),
        "empty_device_memory_sample",
        "A sample of device memory has no size.");
  }

  private void terminal() {
    Trace.Terminal terminal = trace.terminal;
    if (terminal == null) {
      health.error(
          "terminal_missing", "The trace has no terminal record, so its outcome is unknown.");
      return;
    }
    boolean explained = !terminal.reason().isBlank();
    health.errorIf(
        terminal.complete() && explained,
        "complete_with_failure_reason",
        "A complete capture gives a reason for failing.");
    health.errorIf(
        !terminal.complete() && !explained,
        "failed_without_reason",
        "A failed capture gives no reason.");
    health.warningIf(
        !terminal.complete(),
        "capture_failed",
        "The capture failed (%s), so findings are withheld.",
        terminal.reason());
    health.errorIf(
        trace.spans.values().stream().anyMatch(span -> span.end() > terminal.at())
            || trace.ops.stream().anyMatch(op -> op.start() > terminal.at() - op.duration())
            || trace.memory.stream().anyMatch(record -> record.at() > terminal.at()),
        "terminal_precedes_evidence",
        "The terminal record is earlier than another record.");
  }

  private void labels() {
    Map<String, Long> named =
        trace.spans.values().stream()
            .collect(Collectors.groupingBy(Span::name, Collectors.counting()));
    Set<String> seen = new HashSet<>();
    for (Fields required : trace.meta.contract().list("required_semantic_labels")) {
      String label = required.text();
      long count = named.getOrDefault(label, 0L);
      boolean fresh = seen.add(label);
      health.warningIf(
          !fresh, "duplicate_required_semantic_label", "The label %s is required twice.", label);
      health.warningIf(
          fresh && count != 1,
          "required_semantic_label_cardinality",
          "The required label %s is on %s spans, not 1.",
          label,
          count);
    }
  }

  private void absences() {
    boolean old = trace.meta.isOld();
    absent(trace.ops.isEmpty(), "operations");
    absent(trace.tensors.isEmpty(), "tensors");
    absent(trace.memory.isEmpty(), old ? "memory" : "logical_memory");
    absent(trace.deviceMemory.isEmpty(), old ? "device_memory" : "physical_memory");
    absent(!old && trace.intervals.isEmpty(), "device_timing");
    if (trace.meta.trains()) {
      absent(trace.gradients.isEmpty(), "gradients");
      steps().forEach(step -> absent(count(span -> span.step().equals(step)) == 0, step));
    }
  }

  private void absent(boolean isAbsent, String what) {
    health.warningIf(
        isAbsent, what + "_absent", "The trace has no %s records.", what.replace('_', ' '));
  }

  private static Stream<String> steps() {
    return Stream.of("forward", "backward", "optimizer");
  }

  private static boolean holds(Span span, long start, long length) {
    return start >= span.start() && start <= span.end() - length;
  }

  private long count(Predicate<Span> test) {
    return trace.spans.values().stream().filter(test).count();
  }
}
