package warpeval.evidence.compare;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.packet.Run;
import warpeval.evidence.packet.Unit;

/** Compares two report directories, record by record. */
public final class ReportComparison {
  private ReportComparison() {}

  public static Comparison of(
      Path baseline, Path candidate, Function<Path, String> names, double threshold) {
    HeapBudget allowance = HeapBudget.ofHeap();
    var before = new ReportRun(baseline, names.apply(baseline), allowance);
    var after = new ReportRun(candidate, names.apply(candidate), allowance);
    var result = new Comparison(names.apply(baseline), names.apply(candidate), threshold);
    if (before.cases.isEmpty() || after.cases.isEmpty()) {
      result.reasons.add(
          names.apply(before.cases.isEmpty() ? baseline : candidate)
              + " holds no benchmark record.");
      return result;
    }
    result.reasons.addAll(Comparison.differences(before.conditions, after.conditions, true));
    // A seam that only one report has shows below, as cases that only it measured.
    before.inputs.keySet().retainAll(after.inputs.keySet());
    after.inputs.keySet().retainAll(before.inputs.keySet());
    result.reasons.addAll(Comparison.differences(before.inputs, after.inputs, true));
    result.notes.addAll(Comparison.differences(before.versions, after.versions, true));
    Set<String> routes =
        after.cases.values().stream().map(ReportRun.Case::route).collect(Collectors.toSet());
    before.cases.forEach(
        (name, one) -> {
          ReportRun.Case other = after.cases.get(name);
          if (other != null) {
            compare(name, one, other, result, threshold);
          } else if (after.crashed.contains(one.name()) || !routes.contains(one.route())) {
            result.losses.add(
                name + " was measured in the baseline, and failed or is missing in the candidate.");
          } else {
            // A budget can end a series of sizes earlier.
            result.notes.add(name + " was measured only in the baseline.");
          }
        });
    after.cases.keySet().stream()
        .filter(name -> !before.cases.containsKey(name))
        .forEach(name -> result.notes.add(name + " was measured only in the candidate."));
    if (result.changes.isEmpty() && result.comparable()) {
      result.reasons.add("The reports have no case of the same seam and size in common.");
    }
    return result;
  }

  private static void compare(
      String name, ReportRun.Case one, ReportRun.Case other, Comparison result, double threshold) {

    one.figures()
        .forEach(
            (figure, total) -> {
              Run.Total later = other.figures().get(figure);
              if (later == null) {
                result.notes.add(name + " has no " + figure + " in the candidate.");
                return;
              }
              Change change =
                  Change.of(name + ": " + figure, total.unit(), total.value(), later.value());
              result.changes.add(change);
              if (total.unit() == Unit.NS
                  && change.regression(threshold).isPresent()
                  && other.fastest() <= one.slowest()) {
                result.notes.add(
                    "The samples of "
                        + name
                        + " overlap between the runs, so its rise may be noise.");
              }
            });
  }
}
