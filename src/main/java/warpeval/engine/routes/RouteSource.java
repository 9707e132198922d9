package warpeval.engine.routes;

import java.util.List;

/** Where the routes of one seam come from. */
public sealed interface RouteSource
    permits RecipeRoutes, CompiledRoutes, SwitchRoutes, OutsidePatches {
  List<Route> routes();
}
