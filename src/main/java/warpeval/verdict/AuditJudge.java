package warpeval.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.routes.Audit;

/**
 * Compares a patch's scores with those of today's code, case by case.
 *
 * @param served whether the patch answered a case itself, and did not hand it to today's code
 * @param watched whether that is known for certain, so that it must answer every real call
 * @param ownAlgorithm whether it owes nothing to today's code. Another patch may share its defects
 *     on made-up inputs
 */
public record AuditJudge(
    Scores today, Predicate<Scores.Case> served, boolean watched, boolean ownAlgorithm) {
  /** One thing that an answer must do. It gives the fault, if the patch's answer has it. */
  private interface Check {
    Optional<String> fault(AuditJudge judge, Scores.Case ours, Scores.Case theirs);
  }

  /** A case is failed by the first of these that finds a fault. */
  private static final List<Check> CHECKS =
      List.of(
          AuditJudge::wrongOutputs,
          AuditJudge::otherAnswer,
          AuditJudge::changedInputs,
          AuditJudge::otherTypes);

  public static AuditJudge ofWatched(Scores today, boolean ownAlgorithm) {
    return new AuditJudge(today, Scores.Case::served, true, ownAlgorithm);
  }

  public static AuditJudge ofTraced(Scores today, Predicate<Scores.Case> served) {
    return new AuditJudge(today, served, false, false);
  }

  public Audit judge(String file, Scores patch) {
    Map<String, Scores.Case> todaysCases =
        today.cases().stream().collect(Collectors.toMap(Scores.Case::name, each -> each));
    List<String> failures = new ArrayList<>();
    int corrected = 0;
    int regressed = 0;
    for (Scores.Case ours : patch.cases()) {
      Scores.Case theirs =
          todaysCases.getOrDefault(
              ours.name(), ours.kind().equals(Scores.REPEATED) ? today.lastReal() : null);
      if (theirs == null) {
        failures.add(ours.name() + ": today's code was given no such case");
        continue;
      }
      corrected += gained(ours, theirs);
      regressed += gained(theirs, ours);
      fault(ours, theirs).ifPresent(fault -> failures.add(ours.name() + ": " + fault));
    }
    return new Audit(
        file,
        patch.cases().size(),
        patch.cases().stream().mapToInt(Scores.Case::outputs).sum(),
        corrected,
        regressed,
        patch.maxErrorOnReal(),
        failures,
        patch.cases().stream().filter(served.negate()).map(Scores.Case::name).toList(),
        today.defects(),
        null,
        null);
  }

  /** The outputs that one side has right and the other has not. */
  private static int gained(Scores.Case side, Scores.Case other) {
    if (side.error() != null) {
      return 0;
    }
    if (other.error() != null) {
      return side.outputs() - side.wrong().size();
    }
    Set<Integer> stillWrong = Set.copyOf(side.wrong());
    return (int) other.wrong().stream().filter(output -> !stillWrong.contains(output)).count();
  }

  private Optional<String> fault(Scores.Case ours, Scores.Case theirs) {
    if (ours.error() != null) {
      return Optional.of(ours.error()).filter(error -> !sameType(error, theirs.error()));
    }
    if (watched && !served.test(ours)) {
      return ours.real()
          ? Optional.of("the patch handed a real call to the present code")
          : Optional.empty();
    }
    return CHECKS.stream().flatMap(check -> check.fault(this, ours, theirs).stream()).findFirst();
  }

  private Optional<String> wrongOutputs(Scores.Case ours, Scores.Case theirs) {
    boolean inherited =
        !ownAlgorithm && !ours.real() && theirs.error() == null && gained(theirs, ours) == 0;
    return ours.wrong().isEmpty() || inherited ? Optional.empty() : Optional.of(disagreement(ours));
  }

  private Optional<String> otherAnswer(Scores.Case ours, Scores.Case theirs) {
    return ours.departs()
        ? Optional.of("its values, order or ties are not those of the code that it replaces")
        : Optional.empty();
  }

  private Optional<String> changedInputs(Scores.Case ours, Scores.Case theirs) {
    return ours.mutated() && !theirs.mutated()
        ? Optional.of("it changed its inputs")
        : Optional.empty();
  }

  private Optional<String> otherTypes(Scores.Case ours, Scores.Case theirs) {
    return !theirs.right() || ours.layout().equals(theirs.layout())
        ? Optional.empty()
        : Optional.of("it gives " + only(ours, theirs) + " for " + only(theirs, ours));
  }

  private static boolean sameType(String error, @Nullable String other) {
    return other != null && other.startsWith(error.replaceFirst("(?s):.*", ":"));
  }

  private static String disagreement(Scores.Case scored) {
    return "%d of %d outputs disagree with the oracle%s%s"
        .formatted(
            scored.wrong().size(),
            scored.outputs(),
            scored.where().isEmpty() ? "" : ", in " + String.join(", ", scored.where()),
            scored.maxError() > 0 ? ", by up to " + Figures.scientific(scored.maxError()) : "");
  }

  private static String only(Scores.Case side, Scores.Case other) {
    List<String> parts =
        side.layout().stream().filter(part -> !other.layout().contains(part)).toList();
    return parts.isEmpty() ? "nothing" : String.join(", ", parts);
  }
}
