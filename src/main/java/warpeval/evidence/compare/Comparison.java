package warpeval.evidence.compare;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.packet.Page;

/** Two runs side by side, as {@code schemas/comparison.schema.json} has it. */
public final class Comparison {
  private final String baseline;
  private final String candidate;
  private final double threshold;

  /** Why the runs are not comparable. */
  final List<String> reasons = new ArrayList<>();

  final List<String> notes = new ArrayList<>();
  final List<Change> changes = new ArrayList<>();

  /** Regressions that are no ratio. */
  final List<String> losses = new ArrayList<>();

  final Map<String, @Nullable Object> details = new LinkedHashMap<>();
  final List<Page.Section> sections = new ArrayList<>();

  Comparison(String baseline, String candidate, double threshold) {
    this.baseline = baseline;
    this.candidate = candidate;
    this.threshold = threshold;
  }

  /** A sentence for each key on which the two differ. A key that one lacks differs too. */
  static List<String> differences(
      Map<String, String> before, Map<String, String> after, boolean showValues) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .map(
            key ->
                "The runs differ in "
                    + InputLimits.brief(key)
                    + (showValues
                        ? ": %s, then %s."
                            .formatted(
                                InputLimits.brief(before.getOrDefault(key, "none")),
                                InputLimits.brief(after.getOrDefault(key, "none")))
                        : "."))
        .toList();
  }

  public boolean comparable() {
    return reasons.isEmpty();
  }

  /** None if the runs are not comparable, since a difference then says nothing. */
  public List<String> regressions() {
    if (!comparable()) {
      return List.of();
    }
    return Stream.concat(
            changes.stream().flatMap(change -> change.regression(threshold).stream()),
            losses.stream())
        .toList();
  }

  public Map<String, @Nullable Object> document() {
    Map<String, @Nullable Object> document = new LinkedHashMap<>(details);
    document.put("schema", "warp-eval/comparison/v1");
    document.put("baseline", baseline);
    document.put("candidate", candidate);
    document.put("comparable", comparable());
    document.put("reasons", reasons);
    document.put("warnings", Stream.concat(reasons.stream(), notes.stream()).toList());
    document.put("threshold", threshold);
    document.put("regressions", regressions());
    document.put("totals", changes);
    return document;
  }

  public Page page() {
    List<Page.Section> all = new ArrayList<>();
    all.add(
        comparable()
            ? Page.Section.list("Regressions of " + threshold + "× or more", regressions())
            : Page.Section.list("Why not", reasons));
    all.add(
        Page.Section.table(
            "Totals",
            "figure, baseline, candidate, change",
            changes,
            change ->
                List.of(
                    change.name(),
                    change.unit().exact(change.baseline()),
                    change.unit().exact(change.candidate()),
                    Change.percentText(change.baseline(), change.candidate()))));
    all.addAll(sections);
    all.add(Page.Section.list("Warnings", notes));
    return new Page(
        "Comparison",
        comparable() ? "COMPARABLE" : "NOT COMPARABLE",
        List.of("Baseline: " + baseline, "Candidate: " + candidate),
        all);
  }
}
