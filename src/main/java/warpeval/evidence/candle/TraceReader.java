package warpeval.evidence.candle;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Fields;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.input.Lines;

/** Reads the lines of a candle-graph trace into its records. */
final class TraceReader {
  private static final Map<String, Integer> ELEMENT_BYTES = new HashMap<>();

  static {
    Map.of(1, "u8 i8 bool f8", 2, "u16 i16 f16 bf16", 4, "u32 i32 f32", 8, "u64 i64 f64")
        .forEach(
            (size, types) ->
                Stream.of(types.split(" ", -1)).forEach(type -> ELEMENT_BYTES.put(type, size)));
  }

  private final Input input;

  private @Nullable Trace trace;

  private TraceReader(Input input) {
    this.input = input;
  }

  /** Empty if the file was cut off within its first record. */
  static Optional<Trace> read(Input input) {
    var reader = new TraceReader(input);
    Lines.each(
        input,
        (line, lines) -> {
          if (!line.isBlank() && !line.startsWith("//")) {
            input.keep(300 + 2L * line.length());
            JsonStream.line(line, input, lines).ifPresent(record -> reader.add(record, lines));
          }
        });
    return Optional.ofNullable(reader.trace);
  }

  private void add(Fields record, Lines lines) {
    String kind = record.word("kind");
    if (kind.equals("meta") != (trace == null)) {
      throw lines.error(
          "a trace has one meta record, which comes first. Give each run its own file.");
    }
    if (trace == null) {
      trace = new Trace(Meta.of(record));
    } else if (trace.terminal != null) {
      throw lines.error("a record follows the terminal one. Export the trace again.");
    } else if (!addCommon(kind, record, trace, lines) && !addLater(kind, record, trace)) {
      throw lines.error(
          "/%s has no record of the kind \"%s\". Export the trace again."
              .formatted(trace.meta.version(), InputLimits.brief(kind)));
    }
  }

  private boolean addCommon(String kind, Fields record, Trace into, Lines lines) {
    boolean old = into.meta.isOld();
    switch (kind) {
      case "span_start" -> start(record, into);
      case "span_end" -> {
        Trace.Span span = into.spans.get(record.required("id"));
        if (span == null || (span.closed() && !old)) {
          throw lines.error("this ends a span that is not open. Export the trace again.");
        }
        into.spans.put(span.id(), span.closedAfter(record.amountOrZero("duration_ns")));
      }
      case "op" -> {
        List<String> inputs = record.list("inputs").stream().map(Fields::text).toList();
        input.keep(50L * inputs.size());
        into.ops.add(
            new Trace.Op(
                record.required("span_id"),
                record.required("op_name"),
                inputs,
                record.text("output"),
                record.text("device"),
                record.amountOrZero("timestamp_ns"),
                record.amount("duration_ns"),
                denseBytes(record, old ? "storage_bytes" : "output_dense_bytes")));
      }
      case "tensor" ->
          into.tensors.add(
              new Trace.Tensor(
                  record.required("span_id"),
                  record.required("tensor_id"),
                  shape(record),
                  record.text("dtype"),
                  record.text("device"),
                  record.flag("requires_grad"),
                  isActivation(record),
                  denseBytes(record, old ? "storage_bytes" : "dense_bytes")));
      case "memory" ->
          into.memory.add(
              new Trace.Memory(
                  record.amount("timestamp_ns"),
                  record.required("tensor_id"),
                  record.required(old ? "tensor_id" : "storage_id"),
                  record.required("span_id"),
                  record.text("op_name"),
                  record.required("device"),
                  record.amount("bytes"),
                  record.oneOf("action", "alloc", "free").equals("alloc"),
                  isActivation(record)));
      case "device_memory" ->
          into.deviceMemory.add(
              new Trace.Sample(
                  record.required("device"),
                  record.amountOrNull("used_bytes"),
                  Stream.of("used", "free", "reserved", "capacity")
                      .noneMatch(size -> record.has(size + "_bytes"))));
      case "gradient" ->
          into.gradients.add(
              new Trace.Gradient(
                  record.text("event_id"),
                  record.text("root"),
                  record.text("key"),
                  record.oneOf("state", "present", "missing", "zero", "non_finite"),
                  record.has("norm") ? record.at("norm").node().asDouble(Double.NaN) : null));
      case "edge" -> {
        boolean call = old || record.oneOf("edge_kind", "call", "data").equals("call");
        String end = call ? "span" : "tensor";
        into.edges.add(
            new Trace.Edge(
                call,
                record.text("from_" + end),
                record.text("to_" + end),
                record.amountOrZero(old ? "duration_ns" : "host_duration_ns")));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static boolean addLater(String kind, Fields record, Trace into) {
    if (into.meta.isOld()) {
      return false;
    } else if (kind.equals("device_interval")) {
      into.intervals.add(
          new Trace.Interval(
              record.required("span_id"),
              record.required("device"),
              record.required("clock_id"),
              record.amount("start_ns"),
              record.amount("duration_ns")));
    } else if (kind.equals("terminal")) {
      into.terminal =
          new Trace.Terminal(
              record.oneOf("outcome", "complete", "failed").equals("complete"),
              record.amount("timestamp_ns"),
              record.text("reason"));
    } else if (kind.equals("tensor_stats") && into.meta.version() >= 10) {
      into.statistics.add(
          new Trace.Statistics(
              record.required("span_id"), record.text("label"), record.amountOrZero("non_finite")));
    } else {
      return false;
    }
    return true;
  }

  private void start(Fields record, Trace into) {
    var span =
        new Trace.Span(
            record.required("id"),
            record.text("parent_id"),
            record.required("name"),
            record.amount("start_ns"),
            record.oneOf("span_kind", "function", "op", "module"),
            record.flag("measured"),
            record.has("step") ? record.oneOf("step", "forward", "backward", "optimizer") : "",
            null);
    if (into.spans.putIfAbsent(span.id(), span) != null) {
      throw record
          .errors()
          .apply(
              "duplicate_span_id: the span "
                  + InputLimits.brief(span.id())
                  + " starts twice. Export the trace again.");
    }
  }

  private static boolean isActivation(Fields record) {
    return record.has("category")
        && record
            .oneOf("category", "parameter", "activation", "gradient", "optimizer", "other")
            .equals("activation");
  }

  private List<Long> shape(Fields record) {
    List<Long> shape = record.list("shape").stream().map(Fields::integer).toList();
    input.keep(24L * shape.size());
    return shape;
  }

  /** Unknown for a type whose size is not known, and for a shape that is absent. */
  private @Nullable Long denseBytes(Fields record, String explicit) {
    Integer element = ELEMENT_BYTES.get(record.word("dtype"));
    if (record.has(explicit) || element == null || !record.has("shape")) {
      return record.amountOrNull(explicit);
    }
    List<Long> shape = shape(record);
    return shape.stream().anyMatch(length -> length < 0)
        ? null
        : shape.stream().reduce((long) element, Math::multiplyExact);
  }
}
