package warpeval.protocol.gates;

import static java.util.stream.Collectors.joining;
import static warpeval.protocol.facts.FactKey.CPU_ONLY;
import static warpeval.protocol.facts.FactKey.CUDA_CONFIRMED;
import static warpeval.protocol.facts.FactKey.CUDA_MAINTAINED;
import static warpeval.protocol.facts.FactKey.CUDA_MEETS_CONTRACT;
import static warpeval.protocol.facts.FactKey.CUDA_NEAR_LIMIT;
import static warpeval.protocol.facts.FactKey.DENSE_ALGEBRA;
import static warpeval.protocol.facts.FactKey.FIXED_BOUNDARY;
import static warpeval.protocol.facts.FactKey.FORBIDS_DEPENDENCY;
import static warpeval.protocol.facts.FactKey.FORBIDS_FALLBACK;
import static warpeval.protocol.facts.FactKey.FORBIDS_OPTIONAL_CUDA;
import static warpeval.protocol.facts.FactKey.FORBIDS_RUNTIME_COMPILATION;
import static warpeval.protocol.facts.FactKey.FORBIDS_WRITABLE_CACHE;
import static warpeval.protocol.facts.FactKey.NVIDIA_PERMITTED;
import static warpeval.protocol.facts.FactKey.REGRESSION_BUDGET;
import static warpeval.protocol.facts.FactKey.ROUND_TRIP;
import static warpeval.protocol.facts.FactKey.SERIAL;
import static warpeval.protocol.facts.FactKey.TINY_CALLS;

import java.util.List;
import java.util.Optional;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.plan.Settings;

/** Gates A to E for one seam. Each fires only when every one of its conditions is established. */
public record Gates(StatedFacts facts, Optional<Intent> answer, Settings settings) {
  /** The prohibitions that a permission speaks against. */
  public static final List<FactKey> PROHIBITIONS =
      List.of(CPU_ONLY, FORBIDS_OPTIONAL_CUDA, FORBIDS_DEPENDENCY);

  public Optional<Removal> check() {
    return serial()
        .or(this::deployment)
        .or(this::boundary)
        .or(this::denseAlgebra)
        .or(this::cudaIncumbent)
        .or(this::obligations);
  }

  private Optional<Removal> serial() {
    return facts
        .holds(SERIAL)
        .map(
            fact ->
                new Removal(
                    Removal.Kind.NO_CANDIDATE,
                    "serial recurrence",
                    1,
                    fact.source().cite(),
                    SERIAL.meaning()));
  }

  private Optional<Removal> deployment() {
    String why = "Warp's measured path needs an NVIDIA GPU";
    if (answer.equals(Optional.of(Intent.NO))) {
      return Optional.of(
          Removal.gate("A", 1, "the answer on an NVIDIA path is \"no, or undecided\"", why));
    }
    return prohibition(CPU_ONLY)
        .or(() -> prohibition(FORBIDS_OPTIONAL_CUDA))
        .map(fact -> fired("A", List.of(fact), why));
  }

  private Optional<Removal> boundary() {
    return facts
        .allHold(TINY_CALLS, ROUND_TRIP, FIXED_BOUNDARY)
        .map(
            held ->
                fired(
                    "B",
                    held,
                    "each small call would pay a round trip to the device that the caller cannot"
                        + " avoid"));
  }

  private Optional<Removal> denseAlgebra() {
    return facts
        .allHold(DENSE_ALGEBRA)
        .map(held -> fired("C", held, "the seam is dense algebra that a library already lowers"));
  }

  private Optional<Removal> cudaIncumbent() {
    if (!settings.unmeasurableObjectives().isEmpty()
        && facts.settled(REGRESSION_BUDGET).isPresent()) {
      return Optional.empty();
    }
    return facts
        .allHold(CUDA_CONFIRMED, CUDA_MAINTAINED, CUDA_MEETS_CONTRACT, CUDA_NEAR_LIMIT)
        .map(
            held ->
                fired(
                    "D",
                    held,
                    "maintained CUDA code already meets the contract near the hardware's limit"));
  }

  private Optional<Removal> obligations() {
    return obligation(prohibition(FORBIDS_DEPENDENCY), "Warp is a compiled dependency")
        .or(
            () ->
                obligation(
                    facts.holds(FORBIDS_RUNTIME_COMPILATION),
                    "Warp compiles its kernels at run time"))
        .or(() -> obligation(facts.holds(FORBIDS_WRITABLE_CACHE), "Warp writes a kernel cache"))
        .or(
            () ->
                obligation(
                    facts.holds(FORBIDS_FALLBACK), "a Warp path needs a fallback beside it"));
  }

  private static Optional<Removal> obligation(Optional<Fact> policy, String need) {
    return policy.map(fact -> fired("E", List.of(fact), need + ", which that policy forbids"));
  }

  /**
   * A prohibition that no permission of at least its rank disputes. The user's answer lifts it,
   * unless they have singled it out.
   */
  private Optional<Fact> prohibition(FactKey key) {
    return facts
        .holds(key)
        .filter(fact -> answer.isEmpty() || fact.firm())
        .filter(
            fact ->
                facts
                    .holds(NVIDIA_PERMITTED)
                    .map(permit -> facts.prevails(fact, permit))
                    .orElse(true));
  }

  private static Removal fired(String letter, List<Fact> held, String why) {
    String cited =
        held.stream().map(fact -> fact.source().cite()).distinct().collect(joining(" and "));
    return Removal.gate(letter, 1, cited, why);
  }
}
