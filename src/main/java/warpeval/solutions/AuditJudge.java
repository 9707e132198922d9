package warpeval.solutions;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.Audit;

/** Compares a patch's scores with those of today's code, case by case. */
public final class AuditJudge {
  private AuditJudge() {}

  /**
   * One case as the Python side scored it against the oracle.
   *
   * @param served whether the patch's own route gave the answer
   * @param wrong the outputs that disagree with the oracle
   */
  public record Case(
      String name,
      boolean captured,
      boolean served,
      @Nullable String error,
      int outputs,
      List<Integer> wrong,
      double maxError,
      String layout,
      boolean mutated) {
    boolean right() {
      return error == null && wrong.isEmpty();
    }
  }

  /** One variant's cases. */
  public record Scores(List<Case> cases) {}

  public static Audit judge(String file, Scores incumbent, Scores patch) {
    Map<String, Case> today =
        incumbent.cases().stream().collect(Collectors.toMap(Case::name, each -> each));
    List<String> failures = new ArrayList<>();
    int corrected = 0;
    int regressed = 0;
    for (Case ours : patch.cases()) {
      Case theirs = requireNonNull(today.get(ours.name()));
      corrected += gained(ours, theirs);
      regressed += gained(theirs, ours);
      fault(ours, theirs).ifPresent(fault -> failures.add(ours.name() + ": " + fault));
    }
    return new Audit(
        file,
        patch.cases().size(),
        patch.cases().stream().mapToInt(Case::outputs).sum(),
        corrected,
        regressed,
        patch.cases().stream().filter(Case::captured).mapToDouble(Case::maxError).max().orElse(0),
        failures,
        patch.cases().stream().filter(each -> !each.served()).map(Case::name).toList(),
        incumbent.cases().stream().filter(each -> !each.right()).map(Case::name).toList(),
        null);
  }

  /** The outputs that one side has right and the other has not. */
  private static int gained(Case side, Case other) {
    if (side.error() != null) {
      return 0;
    }
    if (other.error() != null) {
      return side.outputs() - side.wrong().size();
    }
    Set<Integer> stillWrong = Set.copyOf(side.wrong());
    return (int) other.wrong().stream().filter(output -> !stillWrong.contains(output)).count();
  }

  private static Optional<String> fault(Case ours, Case theirs) {
    if (ours.error() != null) {
      return Optional.of(ours.error()).filter(error -> !error.equals(theirs.error()));
    }
    if (!ours.served()) {
      return Optional.of("the patch handed a real call to the present code")
          .filter(fault -> ours.captured());
    }
    if (!ours.wrong().isEmpty()) {
      return Optional.of(
          ours.wrong().size() + " of " + ours.outputs() + " outputs disagree with the oracle");
    }
    if (ours.mutated() && !theirs.mutated()) {
      return Optional.of("it changed its inputs");
    }
    boolean sameLayout = !theirs.right() || ours.layout().equals(theirs.layout());
    return sameLayout
        ? Optional.empty()
        : Optional.of("it returns " + ours.layout() + " for " + theirs.layout());
  }
}
