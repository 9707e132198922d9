package warpeval.protocol.contract;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.Tolerance;

/**
 * What every implementation of a seam must do. It cannot change once a Warp output exists.
 *
 * @param binding the recipe whose reference scores every route, if there is one
 * @param oracle what scores every implementation, in words
 * @param stated what the user had stated when it was frozen
 * @param limits what the evaluation leaves out, for the report's caveats
 * @param loopState the locals that are judged beside the result, where only a part is replaced
 * @param wholeRun null in journals of version 1
 */
public record Contract(
    @Nullable Binding binding,
    String oracle,
    Reference reference,
    Tolerance tolerance,
    Stated stated,
    Incumbent incumbent,
    List<Item> items,
    Limits limits,
    @Nullable List<String> loopState,
    @Nullable RunCoverage wholeRun) {
  /** Where the right answers come from. Only the first two are independent of today's code. */
  public enum Reference {
    RECIPE,
    NAMED,
    INCUMBENT
  }

  /** The values of {@code --tolerance} and {@code --oracle}. */
  public record Stated(@Nullable Tolerance tolerance, @Nullable String oracle) {
    /** As the oracle, it says that a recipe is right where today's code differs from it. */
    public static final String RECIPE = "recipe";

    public boolean trustsRecipe() {
      return RECIPE.equals(oracle);
    }

    public static Stated in(Settings settings) {
      return new Stated(settings.tolerance(), settings.plan().get(Plan.Part.ORACLE).orElse(null));
    }
  }

  /**
   * How today's code fared against the oracle.
   *
   * @param outputs on the application's own inputs
   * @param wrong how many of those disagree with the oracle
   * @param defects the made-up inputs that it gets wrong or rejects
   */
  public record Incumbent(
      String file, int outputs, int wrong, double maxError, List<String> defects) {}

  /** Warp's precision and envelope, and the routes and formulations that are not tried. */
  public record Limits(String numerics, String unmeasured, String untried) {}

  /** Where an item comes from. */
  public enum Basis {
    STATED,
    OBSERVED,
    ASSUMED,
    NOT_APPLICABLE
  }

  /** One promise, in one of the groups results, edges, sharing, lifetime and workload. */
  public record Item(String group, String name, Basis basis, String text) {}

  public Item item(Promise promise) {
    return items.stream().filter(promise::isOf).findFirst().orElseThrow();
  }

  /** Whether the user has named another judge than today's code, which can then be corrected. */
  public boolean overrulesToday() {
    return reference == Reference.NAMED || (binding != null && stated.trustsRecipe());
  }

  public Optional<Binding> bound() {
    return Optional.ofNullable(binding);
  }
}
