package warpeval.engine.routes;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.routes.Route;

/**
 * One way to serve a seam, whoever wrote it.
 *
 * @param route as it stands before anything is written
 * @param unavailable the proof that it cannot be had, if so
 * @param write puts its patch in the report
 * @param mutant null where the tool does not know the route well enough to break it
 */
public record RouteDraft(
    Route route,
    Supplier<Optional<String>> unavailable,
    Supplier<Route.Patch> write,
    @Nullable Supplier<Mutant> mutant) {
  /** The route's patch with one deliberate fault, which the checks must catch. */
  public record Mutant(String fault, RoutePatch patch) {}
}
