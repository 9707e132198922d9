package warpeval.engine.routes;

import java.util.Optional;
import warpeval.engine.work.Recorder;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;

/** Takes each route to one of its ends: passed, failed, unavailable or waived. */
public record Ladder(Recorder recorder, RouteTrial.Factory trials, Seam seam) {
  public void climb(Route route) {
    write(route).ifPresent(written -> trials.of(route, written).prove());
  }

  /** The route's row, with its patch in the report. Empty if it has ended, now or before. */
  public Optional<Solution> write(Route route) {
    Solution row = recorder.on(seam).solution(route.row().name()).orElse(route.row());
    if (waived(row, row.name()) || row.status() != Solution.Status.WRITTEN) {
      return Optional.empty();
    }
    Optional<String> proof = route.unavailable().get();
    if (proof.isPresent()) {
      recorder.record(
          new Event.SolutionSettled(
              seam.id(), row.ended(Solution.Status.UNAVAILABLE, proof.get())));
      return Optional.empty();
    }
    if (row.patch() == null) {
      row = row.written(route.write().get());
      recorder.record(new Event.SolutionSettled(seam.id(), row));
    }
    return Optional.of(row);
  }

  /** Records the user's waiver of a route that is still open, if there is one. */
  public boolean waived(Solution row, String route) {
    Optional<Event.Waived> waiver =
        recorder.evaluation().all(Event.Waived.class).stream()
            .filter(each -> each.route().equals(route))
            .findFirst();
    boolean open =
        row.status() == Solution.Status.WRITTEN
            || (row.status() == Solution.Status.PASSED && !recorder.on(seam).baselinesMeasured());
    if (waiver.isPresent() && open) {
      recorder.record(
          new Event.SolutionSettled(
              seam.id(), row.ended(Solution.Status.WAIVED, "\"" + waiver.get().words() + "\"")));
    }
    return waiver.isPresent();
  }
}
