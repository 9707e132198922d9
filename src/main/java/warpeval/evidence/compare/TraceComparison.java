package warpeval.evidence.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.packet.Imported;
import warpeval.evidence.packet.Page;
import warpeval.evidence.packet.Run;
import warpeval.evidence.packet.Tally;
import warpeval.evidence.packet.Unit;

/** Compares two profiles or traces. */
public final class TraceComparison {
  private static final int MOST_SPANS = 50;
  private static final int MOST_GRADIENTS = 100;

  private final Run before;
  private final Run after;
  private final Comparison result;

  /** What the keys of spans and of the total end with. */
  private final String suffix;

  private record SpanChange(String name, Tally.Entry before, Tally.Entry after) {
    long delta() {
      return after.total() - before.total();
    }
  }

  private record GradientChange(
      String parameter,
      @Nullable String baselineState,
      @Nullable String candidateState,
      @Nullable Double baselineNorm,
      @Nullable Double candidateNorm,
      @Nullable Double normDelta) {}

  private TraceComparison(Run before, Run after, Comparison result) {
    this.before = before;
    this.after = after;
    this.result = result;
    suffix = "_" + before.unit.key();
  }

  public static Comparison of(Imported baseline, Imported candidate, double threshold) {
    var result = new Comparison(name(baseline), name(candidate), threshold);
    for (Imported side : List.of(baseline, candidate)) {
      if (!side.packet().trusted()) {
        result.reasons.add(name(side) + " is untrusted. `evidence` on it lists the errors.");
      } else if (side.cutOff() || (!side.packet().complete() && side.run().listsEverySpan)) {
        result.reasons.add(name(side) + " does not hold a whole run.");
      }
    }
    var traces = new TraceComparison(baseline.run(), candidate.run(), result);
    if (baseline.run().family.equals(candidate.run().family)) {
      traces.compare();
    } else {
      result.reasons.add(
          "The formats measure different things: %s, then %s."
              .formatted(baseline.title(), candidate.title()));
    }
    return result;
  }

  private static String name(Imported side) {
    return side.packet().files().get(0);
  }

  private void compare() {
    result.reasons.addAll(Comparison.differences(before.conditions, after.conditions, true));
    result.reasons.addAll(
        Comparison.differences(before.unshownConditions, after.unshownConditions, false));
    result.notes.addAll(Comparison.differences(before.descriptions, after.descriptions, true));
    result.notes.addAll(before.assumptions);
    result.details.put("baseline_run_id", before.id);
    result.details.put("candidate_run_id", after.id);
    totals();
    if (before.unit == after.unit) {
      spans();
    }
    gradients();
    if (result.changes.isEmpty() && result.comparable()) {
      result.reasons.add("The runs have no total in common.");
    }
  }

  private void totals() {
    before.totals.forEach(
        (name, total) ->
            Optional.ofNullable(after.totals.get(name))
                .ifPresent(
                    other ->
                        result.changes.add(
                            Change.of(name, total.unit(), total.value(), other.value()))));
    Stream.concat(before.totals.keySet().stream(), after.totals.keySet().stream())
        .filter(name -> before.totals.containsKey(name) != after.totals.containsKey(name))
        .forEach(name -> result.notes.add("Only one run gives " + name + "."));
    Optional<Change> total =
        result.changes.stream().filter(each -> each.unit() == before.unit).findFirst();
    result.details.put(
        "total_delta" + suffix, total.map(each -> each.candidate() - each.baseline()).orElse(null));
    result.details.put(
        "total_delta_percent",
        total.map(each -> Change.percent(each.baseline(), each.candidate())).orElse(null));
    result.details.put("baseline_peak_bytes", before.peakBytes);
    result.details.put("candidate_peak_bytes", after.peakBytes);
    result.details.put("peak_delta_bytes", null);
    if (before.peakBytes != null && after.peakBytes != null) {
      result.details.put("peak_delta_bytes", after.peakBytes - before.peakBytes);
      result.changes.add(Change.of("peak memory", Unit.BYTES, before.peakBytes, after.peakBytes));
    }
  }

  private void spans() {
    Map<String, Tally.Entry> one = byName(before);
    Map<String, Tally.Entry> other = byName(after);
    var never = new Tally.Entry("", 0, 0);
    List<SpanChange> rows =
        Stream.concat(one.keySet().stream(), other.keySet().stream())
            .distinct()
            // Where a run lists only some spans, one that it lacks is unknown, and not zero.
            .filter(
                name ->
                    (before.listsEverySpan || one.containsKey(name))
                        && (after.listsEverySpan || other.containsKey(name)))
            .map(
                name ->
                    new SpanChange(
                        name, one.getOrDefault(name, never), other.getOrDefault(name, never)))
            .sorted(
                Comparator.comparingLong((SpanChange row) -> -Math.abs(row.delta()))
                    .thenComparing(row -> row.name.getBytes(UTF_8), Arrays::compareUnsigned))
            .limit(MOST_SPANS)
            .toList();
    result.details.put("spans", rows.stream().map(this::document).toList());
    Unit unit = before.unit;
    result.sections.add(
        Page.Section.table(
            "Spans, by the size of their change",
            "span, baseline, candidate, change",
            rows,
            row ->
                List.of(
                    Page.name(row.name),
                    unit.exact(row.before.total()),
                    unit.exact(row.after.total()),
                    Change.percentText(row.before.total(), row.after.total()))));
  }

  private Map<String, @Nullable Object> document(SpanChange row) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    fields.put("name", row.name);
    Map.of("baseline_", row.before, "candidate_", row.after)
        .forEach(
            (side, entry) -> {
              // A sampling profiler counts no calls.
              boolean counted = entry.count() > 0 || entry.total() == 0;
              fields.put(side + "count", counted ? entry.count() : null);
              fields.put(side + "total" + suffix, entry.total());
              fields.put(
                  side + "mean" + suffix,
                  counted ? entry.total() / Math.max(1, entry.count()) : null);
            });
    fields.put("delta" + suffix, row.delta());
    fields.put("delta_percent", Change.percent(row.before.total(), row.after.total()));
    return fields;
  }

  private static Map<String, Tally.Entry> byName(Run run) {
    return run.spans.stream()
        .collect(
            Collectors.toMap(
                Tally.Entry::name,
                entry -> entry,
                (one, other) ->
                    new Tally.Entry(
                        one.name(), one.count() + other.count(), one.total() + other.total())));
  }

  private void gradients() {
    Set<String> parameters = new TreeSet<>(before.gradients.keySet());
    parameters.addAll(after.gradients.keySet());
    List<GradientChange> rows =
        parameters.stream()
            .filter(name -> !Objects.equals(before.gradients.get(name), after.gradients.get(name)))
            .limit(MOST_GRADIENTS)
            .map(name -> change(name, before.gradients.get(name), after.gradients.get(name)))
            .toList();
    result.details.put("gradients", rows);
    if (!parameters.isEmpty()) {
      result.sections.add(
          Page.Section.table(
              "Gradient changes",
              "parameter, baseline, candidate",
              rows,
              row ->
                  List.of(
                      Page.name(row.parameter),
                      text(row.baselineState, row.baselineNorm),
                      text(row.candidateState, row.candidateNorm))));
    }
  }

  private static GradientChange change(
      String name, Run.@Nullable Gradient one, Run.@Nullable Gradient other) {
    Double from = norm(one);
    Double to = norm(other);
    return new GradientChange(
        name,
        one == null ? null : one.state(),
        other == null ? null : other.state(),
        from,
        to,
        from == null || to == null || !Double.isFinite(to - from) ? null : to - from);
  }

  private static @Nullable Double norm(Run.@Nullable Gradient gradient) {
    return Optional.ofNullable(gradient)
        .map(Run.Gradient::norm)
        .filter(Double::isFinite)
        .orElse(null);
  }

  private static String text(@Nullable String state, @Nullable Double norm) {
    return requireNonNullElse(state, "absent") + (norm == null ? "" : ", norm " + norm);
  }
}
