package warpeval.engine.stages;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.engine.routes.Ladder;
import warpeval.engine.routes.OutsidePatches;
import warpeval.engine.routes.Preflight;
import warpeval.engine.routes.Route;
import warpeval.engine.routes.RouteSource;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Stage 6: each Warp patch, whoever wrote it, is proven on a CUDA device. */
record Stage6Prototype(Work work) {
  void run(Seam seam) {
    work.environment().provideWarp();
    Event.DeviceProbed probe = DeviceProbe.of(work);
    prove(seam, RouteSource.builtIn(work, seam, true), probe);
    if (work.on(seam).owesBaseline()) {
      // The compiler's patch has failed, so the seam goes on as one that it had refused.
      new Stage5Baselines(work).run(seam);
    }
    var outside = new OutsidePatches(work, seam, true);
    boolean needsAuthor = work.on(seam).needsAuthor();
    do {
      prove(seam, outside.routes(), probe);
    } while (needsAuthor && work.on(seam).prototypes().isEmpty() && outside.askAuthor());
    if (!work.on(seam).prototypes().isEmpty()) {
      return;
    }
    if (needsAuthor && outside.attemptsLeft() > 0) {
      throw outside.lacking();
    }
    List<Solution> failed =
        work.on(seam).solutions().stream()
            .filter(route -> route.onWarp() && route.status() == Solution.Status.FAILED)
            .toList();
    work.record(
        new Event.Removed(
            seam.id(),
            new Removal(
                Removal.Kind.CRITERION,
                "Contract",
                6,
                failed.get(failed.size() - 1).note(),
                "a prototype that fails a required check is not timed")));
  }

  private void prove(Seam seam, List<Route> routes, Event.DeviceProbed probe) {
    var ladder = new Ladder(work, seam);
    List<Route> open = new ArrayList<>();
    for (Route route : routes) {
      Optional<Solution> written = ladder.write(route);
      if (written.isPresent()
          && (route.row().author().outside()
              ? loads(seam, written.get())
              : compiles(seam, written.get(), probe.warpVersion()))) {
        open.add(route);
      }
    }
    if (!open.isEmpty() && probe.device() == null) {
      throw new Lacking(Gap.Artifact.CUDA_DEVICE, probe.problem());
    }
    open.forEach(ladder::climb);
  }

  /** A patch that a person hands in has been through this before it was admitted. */
  private boolean loads(Seam seam, Solution route) {
    Optional<String> failure =
        route.author() == Solution.Author.COMMAND
            ? new Preflight(work, seam, route).failure()
            : Optional.empty();
    failure.ifPresent(why -> fail(seam, route, "its first use: " + why));
    return failure.isEmpty();
  }

  private void fail(Seam seam, Solution route, String check) {
    String note = route.name() + " failed on " + check;
    work.say(note);
    work.record(new Event.SolutionSettled(seam.id(), route.ended(Solution.Status.FAILED, note)));
  }

  private boolean compiles(Seam seam, Solution route, String warp) {
    if (work.on(seam).compiled(route).isPresent()) {
      return true;
    }
    work.say("compiling the patch " + route.name() + " for CUDA");
    Solution.Patch patch = requireNonNull(route.patch());
    JsonNode reply = compile(work.copies().variant(seam, route.name()).resolve(patch.routeFile()));
    int kernels = reply.path("kernels").asInt();
    if (kernels > 0) {
      String file = work.saveJson(work.on(seam).fileStem() + "-compile", ".json", reply);
      work.record(
          new Event.Compiled(seam.id(), Preflight.ARCHITECTURE, kernels, file, patch.file()));
      return true;
    }
    if (VersionRange.compare(warp, WarpRelease.OLDEST) < 0) {
      throw new Lacking(
          Gap.Artifact.PATCH,
          "the built-in Warp patches need Warp %s or later, and the target's pin or its Python has %s"
              .formatted(WarpRelease.OLDEST, warp));
    }
    // A recipe's kernels are known to compile, so there the fault is this Warp's.
    if (route.author() == Solution.Author.RECIPE || reply.path("problem").isNull()) {
      throw new Lacking(
          Gap.Artifact.PATCH,
          "the built-in Warp patch, which needs a Warp that is built with CUDA, did not compile: "
              + reply.path("problem").asText("no file was written"));
    }
    fail(seam, route, "its build for CUDA: " + reply.path("problem").asText());
    return false;
  }

  private JsonNode compile(Path file) {
    Path output = work.copies().scratch().resolve("ptx");
    Disk.delete(output);
    return work.environment()
        .python()
        .ask(
            "compile",
            Map.of(
                "file",
                file.toString(),
                "folder",
                output.toString(),
                "architecture",
                Preflight.ARCHITECTURE));
  }
}
