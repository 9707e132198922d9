package warpeval.protocol.state;

import java.util.List;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Route;

/** What a later event makes void. The journal keeps it, and the evaluation no longer sees it. */
final class Outdated {
  private static final List<Class<? extends Event>> OF_ONE_HOST =
      List.of(
          Event.Approved.class,
          Event.StageBegan.class,
          Event.EnvironmentReady.class,
          Event.DeviceProbed.class,
          Event.Profiled.class,
          Event.Retaken.class,
          Event.Replayed.class,
          Event.Fitted.class,
          Event.Lowered.class,
          Event.FloorSettled.class,
          Event.Compiled.class,
          Event.Measured.class,
          Event.Combined.class,
          Event.TargetChanged.class,
          Event.Isolated.class,
          Event.Concluded.class,
          Event.Delivered.class);

  private Outdated() {}

  /** The events that still count once {@code next} has happened. */
  static List<Event> remove(Evaluation before, List<Event> events, Event next) {
    if (next instanceof Event.Moved) {
      return events.stream().filter(Outdated::travels).map(Outdated::unproven).toList();
    }
    if ((next instanceof Event.Watched || next instanceof Event.Profiled)
        && before.selected().isEmpty()) {
      return events.stream().filter(event -> !isOfTheCensus(event)).toList();
    }
    if (changesWorkload(before, next) && before.selected().isEmpty()) {
      return events.stream().filter(event -> !restsOnWorkload(event)).toList();
    }
    return events;
  }

  private static boolean changesWorkload(Evaluation before, Event next) {
    return next instanceof Event.Configured set
        && before.census().isPresent()
        && !set.typed()
            .over(set.file())
            .plan()
            .get(Plan.Part.WORKLOAD)
            .equals(before.settings().plan().get(Plan.Part.WORKLOAD));
  }

  private static boolean restsOnWorkload(Event event) {
    return isOfTheCensus(event)
        || event instanceof Event.Concluded
        || event instanceof Event.Delivered;
  }

  private static boolean isOfTheCensus(Event event) {
    return event instanceof Event.AboutSeam || event instanceof Event.Profiled;
  }

  private static boolean travels(Event event) {
    // Only a failed contract says something about the code and not about the host.
    return event instanceof Event.Removed removed
        ? removed.removal().stage() > 2 && removed.removal().stage() < 7
        : !(event instanceof Event.Reopened)
            && OF_ONE_HOST.stream().noneMatch(type -> type.isInstance(event));
  }

  /** Another host's word that a patch passed is not taken. */
  private static Event unproven(Event event) {
    return event instanceof Event.SolutionSettled settled
            && settled.solution().status() == Route.Status.PASSED
        ? new Event.SolutionSettled(
            settled.seam(), settled.solution().ended(Route.Status.WRITTEN, ""))
        : event;
  }
}
