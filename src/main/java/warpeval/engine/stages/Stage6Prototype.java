package warpeval.engine.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warpeval.engine.authors.OutsidePatches;
import warpeval.engine.checks.CudaBuild;
import warpeval.engine.checks.Preflight;
import warpeval.engine.checks.RouteSettler;
import warpeval.engine.routes.BuiltInRoutes;
import warpeval.engine.routes.RouteDraft;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Stage 6: each Warp patch, whoever wrote it, is proven on a CUDA device. */
record Stage6Prototype(
    Recorder recorder,
    DeviceProbe deviceProbe,
    BuiltInRoutes builtIn,
    OutsidePatches outside,
    RouteSettler settler,
    Preflight preflight,
    CudaBuild cudaBuild,
    Stage5Baselines baselines,
    Seam seam) {
  void run() {
    Event.DeviceProbed probe = deviceProbe.probe();
    prove(builtIn.routes(true), probe);
    if (recorder.on(seam).owesOutsideBaseline()) {
      // The compiler's patch has failed, so the seam goes on as one that it had refused.
      baselines.run();
    }

    boolean needsAuthor = recorder.on(seam).needsAuthor();
    do {
      prove(outside.routes(), probe);
    } while (needsAuthor && recorder.on(seam).prototypes().isEmpty() && outside.askAuthor());
    if (!recorder.on(seam).prototypes().isEmpty()) {
      return;
    }
    if (needsAuthor && outside.attemptsLeft() > 0) {
      throw outside.lacking();
    }
    List<Route> failed =
        recorder.on(seam).routes().stream()
            .filter(route -> route.onWarp() && route.status() == Route.Status.FAILED)
            .toList();
    recorder.record(
        new Event.Removed(
            seam.id(),
            new Removal(
                Removal.Kind.CRITERION,
                "Contract",
                6,
                failed.get(failed.size() - 1).note(),
                "a prototype that fails a required check is not timed")));
  }

  private void prove(List<RouteDraft> drafts, Event.DeviceProbed probe) {

    List<RouteDraft> open = new ArrayList<>();
    for (RouteDraft draft : drafts) {
      Optional<Route> written = settler.write(draft);
      if (written.isPresent()
          && (draft.route().author().outside()
              ? loads(written.get())
              : cudaBuild.succeeds(written.get()))) {
        open.add(draft);
      }
    }
    if (!open.isEmpty() && probe.device() == null) {
      throw new MissingEvidence(Gap.Artifact.CUDA_DEVICE, probe.problem());
    }
    open.forEach(settler::settle);
  }

  /** A patch that a person hands in has been through this before it was admitted. */
  private boolean loads(Route route) {
    Optional<String> failure =
        route.author() == Route.Author.COMMAND ? preflight.failure(route) : Optional.empty();
    failure.ifPresent(why -> recorder.recordFailure(seam, route, "its first use: " + why));
    return failure.isEmpty();
  }
}
