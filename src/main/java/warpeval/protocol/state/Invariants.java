package warpeval.protocol.state;

import java.util.Optional;
import java.util.Set;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;

/** The orders of events that the protocol forbids, whatever code tries to record them. */
final class Invariants {
  private static final Set<Class<? extends Event>> OPENING =
      Set.of(Event.Started.class, Event.Configured.class, Event.Screened.class);

  private Invariants() {}

  static void check(Evaluation before, Event event) {
    require(
        event instanceof Event.Started || before.last(Event.Started.class).isPresent(),
        "an evaluation begins with its start");
    if (!OPENING.contains(event.getClass())) {
      require(
          before.last(Event.Screened.class).isPresent()
              && before.last(Event.Configured.class).isPresent(),
          "reading the target comes first");
    }
    if (event instanceof Event.Approved approved) {
      require(
          before.scope().equals(Optional.of(approved.scope())),
          "only the previewed scope can be approved");
      require(before.intent().isPresent(), "an approval needs an answer on intent");
    }
    if (event instanceof Event.StageBegan
        || event instanceof Event.Watched
        || event instanceof Event.Profiled
        || event instanceof Event.Retaken
        || event instanceof Event.Combined
        || event instanceof Event.AboutSeam) {
      require(
          before.authorization().isPresent(),
          "measured work needs an approval of the present scope");
    }
    if (event instanceof Event.Profiled) {
      require(
          before.selected().isEmpty() || before.census().isEmpty(),
          "the workload is fixed once a seam has been selected");
    }
    if (event instanceof Event.Watched watched && !watched.found().isEmpty()) {
      require(
          before.scope().orElseThrow().ownCode(), "a narrowed scope grows only by a new approval");
    }
    if (event instanceof Event.AboutSeam about) {
      Optional<Seam> seam =
          before.screened().seams().stream()
              .filter(each -> each.id().equals(about.seam()))
              .findFirst();
      require(seam.isPresent(), "only a seam that was found can be worked on");
      checkSeam(before.of(seam.orElseThrow()), event);
    }
    if (event instanceof Event.Concluded concluded && concluded.gaps().isEmpty()) {
      require(
          before.everySeamEnded(),
          "only a gate or missing evidence stops the work short of measuring Warp");
    }
    if (event instanceof Event.Delivered) {
      require(before.conclusion().isPresent(), "only a conclusion is delivered");
    }
  }

  private static void checkSeam(SeamState state, Event event) {
    if (event instanceof Event.ContractFrozen) {
      require(!state.contractLocked(), "a contract cannot be replaced once a Warp output exists");
    }
    if (event instanceof Event.SolutionSettled settled) {
      require(state.contract().isPresent(), "the contract comes before any route");
      require(
          !settled.solution().onWarp() || state.baselinesMeasured(), "baselines come before Warp");
    }
    if (event instanceof Event.Measured measured) {
      for (Measurement each : measured.sweep().measurements()) {
        String routeName = Regime.routeOf(each.name());
        require(
            routeName.equals(Route.TODAY)
                || state
                    .route(routeName)
                    .filter(route -> route.status() == Route.Status.PASSED)
                    .isPresent(),
            "only a route that passed its checks is timed");
      }
    }
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new IllegalStateException(rule);
    }
  }
}
