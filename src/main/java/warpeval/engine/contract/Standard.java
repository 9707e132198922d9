package warpeval.engine.contract;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.Terms;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Tolerance;

/**
 * What says that a seam's result is right.
 *
 * @param binding absent where outcomes are compared with those of a reference function
 * @param oracle that function, or null for today's code
 * @param trustsRecipe whether the user holds the recipe to be right where today's code differs
 * @param scaled whether the tolerance is the default, which also follows today's own rounding
 * @param loopState the seam's locals that are compared beside its result
 */
public record Standard(
    @Nullable Binding binding,
    @Nullable String oracle,
    boolean trustsRecipe,
    Tolerance tolerance,
    boolean scaled,
    List<String> loopState) {
  public static Standard of(Contract contract) {
    return new Standard(
        contract.binding(),
        contract.reference() == Contract.Reference.NAMED ? contract.stated().oracle() : null,
        contract.binding() != null && contract.stated().trustsRecipe(),
        contract.tolerance(),
        contract.binding() == null && contract.stated().tolerance() == null,
        requireNonNullElse(contract.loopState(), List.of()));
  }

  Standard within(Tolerance other) {
    return new Standard(binding, oracle, trustsRecipe, other, scaled, loopState);
  }

  public Contract.Reference reference() {
    if (oracle != null) {
      return Contract.Reference.NAMED;
    }
    return binding == null ? Contract.Reference.INCUMBENT : Contract.Reference.RECIPE;
  }

  public Terms.Closeness closeness() {
    return new Terms.Closeness(tolerance.rtol(), tolerance.atol(), scaled);
  }
}
