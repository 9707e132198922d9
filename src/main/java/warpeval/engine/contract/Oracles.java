package warpeval.engine.contract;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;
import warpeval.verdict.Scores;

/** Rule 2: finds what says that a seam's result is right, or else stops the comparison. */
public record Oracles(
    Recorder recorder, Recipes recipes, NamedOracle namedOracle, Judges judges, Seam seam) {
  /** Room for a sum in another order, and none for a step down in precision. Coarsest first. */
  private static final List<Map.Entry<String, Double>> RTOL_BY_DTYPE =
      List.of(
          Map.entry("bfloat16", 2e-2),
          Map.entry("float16", 1e-2),
          Map.entry("float32", 1e-4),
          Map.entry("complex64", 1e-4),
          Map.entry("float64", 1e-7),
          Map.entry("complex128", 1e-7));

  public Scorer choose() {
    Optional<String> named = named();
    Optional<Binding> fit = recorder.on(seam).fit();
    if (named.isEmpty()
        && !stated().trustsRecipe()
        && fit.filter(binding -> !binding.exact()).isPresent()) {
      Binding near = fit.orElseThrow();
      throw near.maxError() > 0 ? outOfTolerance(nearMiss(near)) : lacking(nearMiss(near));
    }
    // Naming the seam itself says that what it does today is right.
    String oracle = named.filter(id -> !id.equals(seam.id())).orElse(null);
    try {
      Binding binding = fit.orElse(null);
      if (binding != null && !gradientsStated() && binding.dispute().isEmpty()) {
        Scorer bound =
            judges.ofCalls(
                new Standard(
                    binding,
                    oracle,
                    stated().trustsRecipe(),
                    floored(binding.tolerance()),
                    false,
                    List.of()));
        if (recipeIsRight(bound) && !bound.today().traits().gradients()) {
          return bound;
        }
      }
      return unbound(oracle);
    } catch (Auditor.Unanswered crashed) {
      if (oracle == null) {
        throw crashed;
      }
      throw lacking("with " + oracle + " as the oracle, " + crashed.getMessage());
    }
  }

  public String words(Standard standard) {
    Optional<String> ofRecipe =
        Optional.ofNullable(standard.binding()).map(binding -> recipe(binding).oracle());
    if (standard.oracle() != null) {
      return standard.oracle()
          + ofRecipe.map(own -> " and, since they agree on every captured call, " + own).orElse("");
    }
    return ofRecipe
        .map(
            own ->
                own
                    + (standard.trustsRecipe()
                        ? ", which --oracle declares to be right"
                        : ", and today's code wherever that leaves a choice or today's code"
                            + " differs"))
        .orElse(
            named().isPresent()
                ? "today's code, which --oracle declares to be right"
                : "today's code, for want of an independent oracle, so a defect in it would go"
                    + " unseen");
  }

  private Optional<String> named() {
    return namedOracle.of(seam, stated());
  }

  private Contract.Stated stated() {
    return Contract.Stated.in(recorder.evaluation().settings());
  }

  private boolean gradientsStated() {
    return recorder
        .evaluation()
        .facts()
        .stated(seam)
        .holds(FactKey.GRADIENTS)
        .filter(Fact::stated)
        .isPresent();
  }

  private boolean recipeIsRight(Scorer scorer) {
    return scorer.standard().oracle() == null
        ? scorer.standard().trustsRecipe() || requireNonNull(scorer.standard().binding()).exact()
        : scorer.reference().real().stream().allMatch(Scores.Case::right);
  }

  private Scorer unbound(@Nullable String oracle) {
    Tolerance given = stated().tolerance();
    // Another function has other locals, so it answers for its result and its writes alone.
    List<String> loopState =
        oracle == null
            ? recorder.on(seam).lowering().map(Lowering::loopState).orElse(List.of())
            : List.of();
    var scorer =
        judges.ofCalls(
            new Standard(null, oracle, false, new Tolerance(0, 0), given == null, loopState));
    Scores reference = scorer.reference();
    reference
        .errorOnReal()
        .ifPresent(
            error -> {
              throw lacking(
                  requireNonNullElse(oracle, seam.symbol())
                      + " fails on a real call with "
                      + error);
            });
    scorer = scorer.within(floored(given == null ? ofDtypes(reference.traits()) : given));
    Scores today = scorer.today();
    if (oracle == null && today.wrongOnReal() > 0 && today.maxErrorOnReal() > 0) {
      // One repeat is a small sample of the spread, so it is doubled.
      scorer =
          scorer.within(
              new Tolerance(scorer.standard().tolerance().rtol(), 2 * today.maxErrorOnReal()));
      today = scorer.today();
    }
    Optional<MissingEvidence> objection =
        scorer.callsShowNothing()
            ? unobserved(scorer).map(Oracles::lacking)
            : objection(oracle, scorer.standard().tolerance(), today);
    if (objection.isPresent()) {
      throw objection.get();
    }
    return scorer;
  }

  /** A contract that observes nothing would pass any patch. */
  private Optional<String> unobserved(Scorer scorer) {
    var whole = judges.ofRuns(scorer);
    if (whole.coverage().observesAnything() && whole.missesTheSeam()) {
      return Optional.empty();
    }
    return Optional.of(
        requireNonNullElse(scorer.standard().oracle(), seam.symbol())
            + " returns no data and writes none to its arguments, and the run prints and writes"
            + " nothing steady that depends on it, so there is nothing to compare. `start --seam`"
            + " names a function inside it that does");
  }

  private Optional<MissingEvidence> objection(
      @Nullable String oracle, Tolerance tolerance, Scores today) {
    if (oracle != null && today.wrongOnReal() == today.outputsOnReal()) {
      return Optional.of(
          outOfTolerance(
              "%s and %s agree on none of %d outputs within %s. An oracle takes the seam's arguments, and returns and writes what the seam does; --tolerance says how closely"
                  .formatted(seam.symbol(), oracle, today.outputsOnReal(), tolerance.text())));
    }
    boolean repeats = today.real().stream().allMatch(Scores.Case::right);
    if (oracle == null && (!repeats || (!today.mutantCaught() && today.maxErrorOnReal() > 0))) {
      return Optional.of(
          lacking(
              seam.symbol()
                  + " gives other results from run to run, so nothing says what is right. Seed the"
                  + " workload, or name an oracle"));
    }
    if (!today.mutantCaught() && !today.traits().sensitive().isEmpty()) {
      return Optional.of(
          lacking(
              "a change in the last bits of its inputs, in unset memory or in the time changes the"
                  + " outputs of "
                  + seam.symbol()
                  + " so much that wrong ones would pass. Give it fewer steps a call, or name the"
                  + " function of one step with `start --seam`"));
    }
    if (today.mutantCaught()) {
      return Optional.empty();
    }
    return Optional.of(
        outOfTolerance(
            "outputs that are a tenth off still pass within "
                + tolerance.text()
                + ", so the checks would prove nothing. Give a tighter --tolerance"));
  }

  /** An output is no more precise than the inputs that it is computed from. */
  private static Tolerance ofDtypes(Scores.Traits traits) {
    Set<String> dtypes = new HashSet<>(traits.dtypes());
    if (RTOL_BY_DTYPE.stream().noneMatch(each -> dtypes.contains(each.getKey()))) {
      return new Tolerance(0, 0);
    }
    traits.arrays().forEach(input -> dtypes.add(input.dtype()));
    return RTOL_BY_DTYPE.stream()
        .filter(each -> dtypes.contains(each.getKey()))
        .map(each -> new Tolerance(each.getValue(), 0))
        .findFirst()
        .orElseThrow();
  }

  /** No tolerance can be tighter than today's code is with itself. */
  private Tolerance floored(Tolerance wanted) {
    double spread = recorder.on(seam).capture().map(Capture::spread).orElse(0.0);
    return new Tolerance(wanted.rtol(), Math.max(wanted.atol(), spread));
  }

  private String nearMiss(Binding binding) {
    boolean floats = binding.maxError() > 0;
    return "%s is nearly %s, but %d of %d outputs on the workload's own inputs disagree with %s%s. Either today's code has a defect there, or it computes something else. --oracle names a function that says what is right, --oracle %s says that today's code is, and --oracle recipe that the recipe is%s"
        .formatted(
            seam.symbol(),
            recipe(binding).title(),
            binding.wrong(),
            binding.outputs(),
            recipe(binding).oracle(),
            floats
                ? ", by up to "
                    + Figures.scientific(binding.maxError())
                    + " against "
                    + binding.tolerance().text()
                : "",
            seam.id(),
            floats ? "; --tolerance says how close is close enough" : "");
  }

  private Recipe recipe(Binding binding) {
    return recipes.named(binding.recipe());
  }

  private static MissingEvidence outOfTolerance(String why) {
    return new MissingEvidence(
        Gap.Artifact.ORACLE, why, Remedy.Option.TOLERANCE.remedy(), Remedy.Option.ORACLE.remedy());
  }

  private static MissingEvidence lacking(String why) {
    return new MissingEvidence(Gap.Artifact.ORACLE, why);
  }
}
