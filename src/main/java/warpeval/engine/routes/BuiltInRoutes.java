package warpeval.engine.routes;

import java.util.List;

/** The tool's own routes for one seam. */
public record BuiltInRoutes(List<RouteSource> sources) {
  /** Those with Warp, or those without, in the order in which they are tried. */
  public List<RouteDraft> routes(boolean onWarp) {
    return sources.stream()
        .flatMap(source -> source.routes().stream())
        .filter(draft -> draft.route().onWarp() == onWarp)
        .toList();
  }
}
