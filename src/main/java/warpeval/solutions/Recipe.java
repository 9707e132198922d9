package warpeval.solutions;

import java.util.List;
import warpeval.protocol.PatternClass;
import warpeval.protocol.Solution;

/**
 * One operation that the tool can write patches for, as its {@code recipe.json} describes it.
 *
 * @param entry the function that every route's file defines
 * @param unmeasured the routes without Warp that the recipe does not have
 * @param untried the Warp formulations that it does not have
 */
public record Recipe(
    String name,
    String title,
    PatternClass pattern,
    String entry,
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
    List<Route> routes) {
  /** One implementation, and the package that it needs. */
  public record Route(String name, String title, String file, String requires, Mutant mutant) {}

  /** A deliberate fault in a route's source, which the checks must catch. */
  public record Mutant(String title, String find, String replace) {}

  public List<Route> baselineRoutes() {
    return routes.stream().filter(route -> !route.name().equals(Solution.WARP)).toList();
  }

  public Route warpRoute() {
    return routes.stream()
        .filter(route -> route.name().equals(Solution.WARP))
        .findFirst()
        .orElseThrow();
  }
}
