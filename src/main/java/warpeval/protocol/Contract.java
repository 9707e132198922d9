package warpeval.protocol;

import java.util.List;

/**
 * What every implementation of a seam must do. It is frozen before any Warp output exists.
 *
 * @param limits what the recipe leaves out, for the report's caveats
 */
public record Contract(
    Binding binding, String oracle, Tolerance tolerance, List<Item> items, Limits limits) {
  /** Warp's precision and envelope, and the routes and formulations that are not tried. */
  public record Limits(String numerics, String unmeasured, String untried) {}

  public Item item(String name) {
    return items.stream().filter(item -> item.name().equals(name)).findFirst().orElseThrow();
  }

  /** Where an item comes from. */
  public enum Basis {
    STATED,
    OBSERVED,
    ASSUMED,
    NOT_APPLICABLE
  }

  /** One promise, in one of the groups results, edges, sharing, lifetime and workload. */
  public record Item(String group, String name, Basis basis, String text) {}
}
