package warpeval.evidence.candle;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.candle.Storages.Storage;
import warpeval.evidence.candle.Trace.Op;
import warpeval.evidence.candle.Trace.Span;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.LongRows;

/** Finds the ops that made activations, and gives each storage to one op or to none. */
final class Activations {
  final List<Activation> listed = new ArrayList<>();
  long unattributed;
  long offHost;
  long offHostAndTimed;

  private final Trace trace;
  private final SpanTree tree;
  private final Input input;
  private final Map<String, List<Trace.Interval>> intervals;

  Activations(Trace trace, SpanTree tree, Storages storages, Input input) {
    this.trace = trace;
    this.tree = tree;
    this.input = input;
    intervals = trace.intervals.stream().collect(Collectors.groupingBy(Trace.Interval::span));
    Set<String> outputs =
        trace.tensors.stream()
            .filter(Trace.Tensor::activation)
            .map(Trace.Tensor::id)
            .collect(Collectors.toSet());
    Map<String, List<Storage>> bySpan =
        storages.all.stream()
            .filter(storage -> storage.first.activation())
            .collect(Collectors.groupingBy(storage -> storage.first.span()));
    tree.measuredSubtree()
        .forEach(span -> add(span, bySpan.getOrDefault(span.id(), List.of()), outputs));
    listed.sort(Comparator.comparing(Activation::id));
  }

  private void add(Span span, List<Storage> storages, Set<String> activationTensors) {
    List<Op> ops = tree.ops(span.id());
    Map<Integer, List<Storage>> received = attribute(ops, storages);
    long unresolved = received.getOrDefault(-1, List.of()).size();
    unattributed += unresolved;
    boolean dedicated = span.kind().equals("op") && ops.size() == 1;
    for (int index = 0; index < ops.size(); index++) {
      Op op = ops.get(index);
      List<Storage> own = received.getOrDefault(index, List.of());
      List<String> sources = new ArrayList<>();
      if (!op.output().isEmpty() && activationTensors.contains(op.output())) {
        sources.add("tensor_output");
      }
      if (!own.isEmpty()) {
        sources.add("logical_storage");
      }
      if (!sources.isEmpty()) {
        List<Activation.DeviceTiming> timings = dedicated ? timings(span.id()) : List.of();
        if (!Meta.isHost(op.device())) {
          offHost++;
          offHostAndTimed += timings.isEmpty() ? 0 : 1;
        }
        boolean known =
            !own.isEmpty() || (unresolved == 0 && trace.meta.declaresComplete("logical_memory"));
        listed.add(
            activation(
                dedicated ? span.id() : span.id() + "/op/" + index,
                op,
                sources,
                timings,
                known ? own : null));
      }
    }
  }

  /** By the op's index, with -1 for storages that no single op accounts for. */
  private static Map<Integer, List<Storage>> attribute(List<Op> ops, List<Storage> storages) {
    Map<String, Set<Integer>> byOutput = indexes(ops, Op::output);
    Map<String, Set<Integer>> byName = indexes(ops, Op::name);
    return storages.stream()
        .collect(
            Collectors.groupingBy(
                storage -> {
                  List<Integer> makers =
                      storage.tensors.stream()
                          .flatMap(id -> byOutput.getOrDefault(id, Set.of()).stream())
                          .limit(2)
                          .toList();
                  Set<Integer> named = byName.getOrDefault(storage.first.op(), Set.of());
                  if (makers.size() == 1 && (named.isEmpty() || named.containsAll(makers))) {
                    return makers.get(0);
                  }
                  int only = named.size() == 1 ? named.iterator().next() : -1;
                  return only >= 0
                          && (makers.isEmpty() || storage.tensors.contains(ops.get(only).output()))
                      ? only
                      : -1;
                }));
  }

  private static Map<String, Set<Integer>> indexes(List<Op> ops, Function<Op, String> key) {
    return IntStream.range(0, ops.size())
        .boxed()
        .filter(at -> !key.apply(ops.get(at)).isEmpty())
        .collect(Collectors.groupingBy(at -> key.apply(ops.get(at)), Collectors.toSet()));
  }

  private List<Activation.DeviceTiming> timings(String span) {
    return busy(intervals.getOrDefault(span, List.of()), input);
  }

  /** The union of intervals across streams, for each device and clock. */
  static List<Activation.DeviceTiming> busy(List<Trace.Interval> intervals, Input input) {
    Map<List<String>, LongRows> clocks = new LinkedHashMap<>();
    for (Trace.Interval interval : intervals) {
      clocks
          .computeIfAbsent(
              List.of(interval.device(), interval.clock()), key -> new LongRows(input, 2))
          .add(interval.start(), Math.addExact(interval.start(), interval.duration()));
    }
    return clocks.entrySet().stream()
        .map(
            each ->
                new Activation.DeviceTiming(
                    each.getKey().get(0), each.getKey().get(1), each.getValue().union()))
        .toList();
  }

  /** {@code storages} is null where it is not known whether the op has any. */
  private Activation activation(
      String id,
      Op op,
      List<String> sources,
      List<Activation.DeviceTiming> timings,
      @Nullable List<Storage> storages) {
    Span measured = tree.measuredSpan().orElseThrow();
    long bytes = 0;
    long live = 0;
    long retained = 0;
    BigInteger product = BigInteger.ZERO;
    for (Storage storage : requireNonNullElse(storages, List.<Storage>of())) {
      long size = storage.first.bytes();
      long freed = requireNonNullElse(storage.freedAt, Long.MAX_VALUE);
      long time =
          Math.max(
              0, Math.min(freed, measured.end()) - Math.max(storage.first.at(), measured.start()));
      bytes = Math.addExact(bytes, size);
      live = Math.addExact(live, time);
      product = product.add(BigInteger.valueOf(size).multiply(BigInteger.valueOf(time)));
      retained += storage.first.at() < measured.end() && freed > measured.end() ? size : 0;
    }
    boolean timed = storages != null && measured.closed();
    return new Activation(
        id,
        op.name(),
        sources,
        op.duration(),
        op.denseBytes(),
        timings,
        storages == null ? null : bytes,
        storages == null ? null : (long) storages.size(),
        timed ? live : null,
        timed ? product.toString() : null,
        timed ? retained : null);
  }
}
