package warpeval.evidence.candle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import warpeval.evidence.candle.Trace.Span;
import warpeval.evidence.input.Input;
import warpeval.evidence.packet.Tally;

/** The spans by their parents, and the times that follow. It is safe on a trace with cycles. */
final class SpanTree {
  private final Trace trace;
  private final Map<String, List<Span>> children;
  private final Map<String, List<Trace.Op>> ops;

  /** Parents first. A span in or under a cycle is not among them. */
  private final List<Span> rooted;

  private final Map<String, Long> totals = new HashMap<>();
  private final Map<String, Span> measured = new LinkedHashMap<>();

  SpanTree(Trace trace) {
    this.trace = trace;
    children = trace.spans.values().stream().collect(Collectors.groupingBy(Span::parent));
    ops = trace.ops.stream().collect(Collectors.groupingBy(Trace.Op::span));
    rooted = descend(trace.spans.values().stream().filter(span -> parent(span).isEmpty()).toList());
    for (int at = rooted.size() - 1; at >= 0; at--) {
      Span span = rooted.get(at);
      totals.put(span.id(), span.length() > 0 ? span.length() : within(span));
    }
    descend(rooted.stream().filter(Span::measured).limit(1).toList())
        .forEach(span -> measured.put(span.id(), span));
  }

  Optional<Span> parent(Span span) {
    return Optional.ofNullable(span.parent().isEmpty() ? null : trace.spans.get(span.parent()));
  }

  List<Span> children(Span span) {
    return span.id().isEmpty() ? List.of() : children.getOrDefault(span.id(), List.of());
  }

  List<Trace.Op> ops(String span) {
    return ops.getOrDefault(span, List.of());
  }

  boolean isRooted(Span span) {
    return totals.containsKey(span.id());
  }

  Optional<Span> measuredSpan() {
    return measured.values().stream().findFirst();
  }

  /** The measured span and its descendants, parents first. */
  Collection<Span> measuredSubtree() {
    return measured.values();
  }

  boolean isMeasured(String span) {
    return measured.containsKey(span);
  }

  long total(Span span) {
    return totals.getOrDefault(span.id(), 0L);
  }

  long self(Span span) {
    return Math.max(0, total(span) - within(span));
  }

  /** Inclusive durations by the names from the root down, the kind and the step. */
  Tally byPath(Input input) {
    Map<String, String> paths = new HashMap<>();
    var tally = new Tally(input);
    for (Span span : rooted) {
      String path = parent(span).map(above -> paths.get(above.id()) + "/").orElse("") + span.name();
      if (!children(span).isEmpty()) {
        paths.put(span.id(), input.keep(path));
      }
      String step =
          span.step().isEmpty()
              ? ""
              : "/"
                  + span.step().substring(0, 1).toUpperCase(Locale.ROOT)
                  + span.step().substring(1);
      if (isMeasured(span.id())) {
        tally.add(path + " [" + span.kind() + "]" + step, 1, span.length());
      }
    }
    return tally;
  }

  private long within(Span span) {
    return LongStream.concat(
            children(span).stream().mapToLong(this::total),
            ops(span.id()).stream().mapToLong(Trace.Op::duration))
        .reduce(0, Math::addExact);
  }

  private List<Span> descend(List<Span> tops) {
    List<Span> found = new ArrayList<>(tops);
    for (int at = 0; at < found.size(); at++) {
      found.addAll(children(found.get(at)));
    }
    return found;
  }
}
