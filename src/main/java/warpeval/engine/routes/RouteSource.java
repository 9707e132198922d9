package warpeval.engine.routes;

import java.util.List;

/** Where some of the tool's own routes for one seam come from. */
public interface RouteSource {
  List<RouteDraft> routes();
}
