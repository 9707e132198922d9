package warpeval.protocol.routes;

/**
 * A patch that an outside author handed in.
 *
 * @param name its route's name
 * @param attempt which of the seam's outside patches of its kind it is, counted from 1
 */
public record OutsideRoute(String name, Route.Author author, int attempt, Route.Patch patch) {
  public Route written() {
    return Route.outside(name, author, attempt).written(patch);
  }
}
