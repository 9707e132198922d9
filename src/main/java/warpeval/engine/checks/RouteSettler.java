package warpeval.engine.checks;

import java.util.Optional;
import warpeval.engine.routes.RouteDraft;
import warpeval.engine.work.Recorder;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;

/** Takes each route to one of its ends: passed, failed, unavailable or waived. */
public record RouteSettler(Recorder recorder, RouteTrial.Factory trials, Seam seam) {
  public void settle(RouteDraft draft) {
    write(draft).ifPresent(written -> trials.of(draft, written).prove());
  }

  /** The route's row, with its patch in the report. Empty if it has ended, now or before. */
  public Optional<Route> write(RouteDraft draft) {
    Route route = recorder.on(seam).route(draft.route().name()).orElse(draft.route());
    if (waived(route, route.name()) || route.status() != Route.Status.WRITTEN) {
      return Optional.empty();
    }
    Optional<String> proof = draft.unavailable().get();
    if (proof.isPresent()) {
      recorder.record(
          new Event.SolutionSettled(seam.id(), route.ended(Route.Status.UNAVAILABLE, proof.get())));
      return Optional.empty();
    }
    if (route.patch() == null) {
      route = route.written(draft.write().get());
      recorder.record(new Event.SolutionSettled(seam.id(), route));
    }
    return Optional.of(route);
  }

  /** Records the user's waiver of a route that is still open, if there is one. */
  public boolean waived(Route route, String name) {
    Optional<Event.Waived> waiver =
        recorder.evaluation().all(Event.Waived.class).stream()
            .filter(each -> each.route().equals(name))
            .findFirst();
    boolean open =
        route.status() == Route.Status.WRITTEN
            || (route.status() == Route.Status.PASSED && !recorder.on(seam).baselinesMeasured());
    if (waiver.isPresent() && open) {
      recorder.record(
          new Event.SolutionSettled(
              seam.id(), route.ended(Route.Status.WAIVED, "\"" + waiver.get().words() + "\"")));
    }
    return waiver.isPresent();
  }
}
