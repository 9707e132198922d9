package warpeval.engine.messages;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.contract.Binding;

/**
 * What says that an outcome is right.
 *
 * @param reference the file that keeps the right answers
 * @param oracle the function that is called in place of the seam, if any
 */
public record Terms(
    long seed,
    String reference,
    @Nullable NamedFunction oracle,
    @Nullable Bound binding,
    boolean trustsRecipe,
    Closeness tolerance,
    List<String> loopState) {
  /** {@code recipe} is its folder. */
  public record Bound(
      String recipe, Map<String, Binding.Role> roles, Map<String, Object> options) {}

  /** A {@code scaled} tolerance also follows today's own rounding. */
  public record Closeness(double rtol, double atol, boolean scaled) {}
}
