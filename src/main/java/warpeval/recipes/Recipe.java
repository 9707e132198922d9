package warpeval.recipes;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.PatternClass;

/**
 * One operation that the tool can write patches for, as its {@code recipe.json} describes it.
 *
 * @param patterns the classes of code that it may serve
 * @param function what every route's file defines
 * @param unmeasured the routes without Warp that the recipe does not have
 * @param untried the Warp formulations that it does not have
 */
public record Recipe(
    String name,
    String title,
    List<PatternClass> patterns,
    String function,
    String oracle,
    String equality,
    String order,
    String degenerate,
    String capacity,
    String lifetime,
    String numerics,
    String risk,
    String unmeasured,
    String untried,
    List<Implementation> routes) {
  /**
   * One implementation, and the package that it needs.
   *
   * @param when for some options, the only values that it serves
   */
  public record Implementation(
      String name,
      String title,
      String file,
      String requires,
      @Nullable Map<String, List<Object>> when,
      Mutant mutant) {
    /** Why it cannot serve a seam that is bound so. */
    public Optional<String> misfit(Binding binding) {
      if (requires.equals("torch")
          && binding.roles().values().stream()
              .noneMatch(role -> role.container().equals("tensor"))) {
        return Optional.of("the seam's inputs are not PyTorch tensors");
      }
      return Objects.requireNonNullElse(when, Map.<String, List<Object>>of()).entrySet().stream()
          .filter(option -> !option.getValue().contains(binding.options().get(option.getKey())))
          .findFirst()
          .map(
              option ->
                  "it serves only %s = %s, and the seam has %s"
                      .formatted(
                          option.getKey(),
                          option.getValue().stream().map(String::valueOf).collect(joining(" or ")),
                          binding.options().get(option.getKey())));
    }
  }

  /** A deliberate fault in a route's source, which the checks must catch. */
  public record Mutant(String title, String find, String replace) {}

  public List<Implementation> baselineRoutes() {
    return routes.stream().filter(route -> !route.name().equals(Route.WARP)).toList();
  }

  public Implementation warpRoute() {
    return routes.stream()
        .filter(route -> route.name().equals(Route.WARP))
        .findFirst()
        .orElseThrow();
  }
}
