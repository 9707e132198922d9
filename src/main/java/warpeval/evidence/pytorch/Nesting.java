package warpeval.evidence.pytorch;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.LongRows;
import warpeval.evidence.pytorch.Timeline.Kind;
import warpeval.evidence.pytorch.Timeline.Name;

/**
 * Walks each thread in time order, for self times and for who launched each piece of device work.
 */
final class Nesting {
  private static final long TAKEN = -1;

  private final Timeline trace;
  private long withCall;
  private long attributed;

  /** An operator that has begun and not ended. */
  private record Open(Name name, long end) {}

  Nesting(Timeline trace) {
    this.trace = trace;
    trace.work.sort();
    if (trace.work.size() > 0) {
      trace.operators.sort();
    }
    trace.threads.values().forEach(this::walk);
  }

  /** Pieces of device work whose API call is in the trace. */
  long withCall() {
    return withCall;
  }

  /** Device time that an operator launched. */
  long attributed() {
    return attributed;
  }

  private void walk(LongRows thread) {
    thread.sort();
    Deque<Open> open = new ArrayDeque<>();
    int deepest = 0;
    for (int row = 0; row < thread.size(); row++) {
      long start = thread.get(row, 0);
      long end = thread.get(row, 1);
      Name name = trace.names.get((int) thread.get(row, 2));
      cover(name, thread, start, end);
      while (!open.isEmpty() && open.peek().end <= start && open.peek().end < end) {
        open.pop();
      }
      Open parent = open.peek();
      if (name.kind == Kind.API) {
        attribute((int) (thread.get(row, 2) >> 32), parent == null ? null : parent.name);
      } else if (name.kind == Kind.OPERATOR) {
        name.self += end - start;
        if (parent != null) {
          parent.name.self -= Math.min(end, parent.end) - start;
        }
        open.push(new Open(name, end));
        if (open.size() > deepest) {
          deepest = open.size();
          trace.input.keep(32);
        }
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static void cover(Name name, LongRows thread, long start, long end) {
    long from = name.coveredIn == thread ? Math.max(start, name.coveredUntil) : start;
    if (end >= from) {
      name.inclusive += end - from;
      name.coveredIn = thread;
      name.coveredUntil = end;
    }
  }

  private void attribute(int launch, @Nullable Name around) {
    long correlation = trace.launches.get(launch, 0);
    int first = correlation == TraceEvent.UNKNOWN ? -1 : trace.work.find(correlation);
    if (first < 0 || trace.work.get(first, 1) == TAKEN) {
      return;
    }
    long time = 0;
    for (int row = first; row < trace.work.size() && trace.work.get(row, 0) == correlation; row++) {
      time = Math.addExact(time, trace.work.get(row, 1));
      withCall++;
    }
    trace.work.set(first, 1, TAKEN);
    // Some versions write the correlation as the external id, which then names an unrelated
    // operator.
    long externalId = trace.launches.get(launch, 1);
    int operator = externalId == correlation ? -1 : trace.operators.find(externalId);
    Name owner = operator < 0 ? around : trace.names.get((int) trace.operators.get(operator, 1));
    if (owner != null) {
      owner.launched += time;
      attributed = Math.addExact(attributed, time);
    }
  }
}
