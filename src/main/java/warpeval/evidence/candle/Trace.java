package warpeval.evidence.candle;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The records of a candle-graph trace. An absent id is "", and times are in nanoseconds. */
final class Trace {
  final Meta meta;

  /** By id, as strings. */
  final Map<String, Span> spans = new TreeMap<>();

  final List<Op> ops = new ArrayList<>();
  final List<Tensor> tensors = new ArrayList<>();
  final List<Memory> memory = new ArrayList<>();
  final List<Sample> deviceMemory = new ArrayList<>();
  final List<Gradient> gradients = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();
  final List<Interval> intervals = new ArrayList<>();
  final List<Statistics> statistics = new ArrayList<>();
  @Nullable Terminal terminal;

  /** {@code duration} is null while it is open. */
  record Span(
      String id,
      String parent,
      String name,
      long start,
      String kind,
      boolean measured,
      String step,
      @Nullable Long duration) {
    boolean closed() {
      return duration != null;
    }

    long length() {
      return requireNonNullElse(duration, 0L);
    }

    long end() {
      return Math.addExact(start, length());
    }

    Span closedAfter(long length) {
      return new Span(id, parent, name, start, kind, measured, step, length);
    }
  }

  record Op(
      String span,
      String name,
      List<String> inputs,
      String output,
      String device,
      long start,
      long duration,
      @Nullable Long denseBytes) {}

  record Tensor(
      String span,
      String id,
      List<Long> shape,
      String dtype,
      String device,
      boolean requiresGrad,
      boolean activation,
      @Nullable Long denseBytes) {}

  /** An allocation or a free. {@code storage} is the tensor's id before /9. */
  record Memory(
      long at,
      String tensor,
      String storage,
      String span,
      String op,
      String device,
      long bytes,
      boolean allocates,
      boolean activation) {}

  record Sample(String device, @Nullable Long used, boolean empty) {}

  record Gradient(String event, String root, String key, String state, @Nullable Double norm) {
    String parameter() {
      return root + "/" + key;
    }
  }

  /** Between two spans, or between two tensors if it is no call. */
  record Edge(boolean call, String from, String to, long duration) {}

  record Interval(String span, String device, String clock, long start, long duration) {}

  record Statistics(String span, String label, long nonFinite) {}

  record Terminal(boolean complete, long at, String reason) {}

  Trace(Meta meta) {
    this.meta = meta;
  }

  boolean failed() {
    return !meta.isOld() && (terminal == null || !terminal.complete);
  }
}
