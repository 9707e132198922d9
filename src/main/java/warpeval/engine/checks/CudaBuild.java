package warpeval.engine.checks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import warpeval.engine.messages.CompileRequest;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.io.Disk;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Compiles one of the tool's own Warp patches for CUDA, which needs no device. */
public record CudaBuild(Recorder recorder, Environment environment, Copies copies, Seam seam) {
  /** False if the route has failed for that. */
  public boolean succeeds(Route route) {
    if (recorder.on(seam).compiled(route).isPresent()) {
      return true;
    }
    recorder.say("compiling the patch " + route.name() + " for CUDA");
    Route.Patch patch = requireNonNull(route.patch());
    CompileRequest.Reply reply =
        compile(copies.patchedWith(seam, route.name()).resolve(patch.routeFile()));
    int kernels = reply.kernels();
    if (kernels > 0) {
      String file = recorder.saveReply(recorder.on(seam).fileStem() + "-compile", "compile", reply);
      recorder.record(
          new Event.Compiled(seam.id(), Preflight.ARCHITECTURE, kernels, file, patch.file()));
      return true;
    }
    String warp = environment.warpVersion();
    if (VersionRange.compare(warp, WarpRelease.OLDEST) < 0) {
      throw new MissingEvidence(
          Gap.Artifact.PATCH,
          "the built-in Warp patches need Warp %s or later, and the target's pin or its Python has %s"
              .formatted(WarpRelease.OLDEST, warp));
    }
    // A recipe's kernels are known to compile, so there the fault is this Warp's.
    if (route.author() == Route.Author.RECIPE || reply.problem() == null) {
      throw new MissingEvidence(
          Gap.Artifact.PATCH,
          "the built-in Warp patch, which needs a Warp that is built with CUDA, did not compile: "
              + requireNonNullElse(reply.problem(), "no file was written"));
    }
    recorder.recordFailure(seam, route, "its build for CUDA: " + reply.problem());
    return false;
  }

  private CompileRequest.Reply compile(Path file) {
    Path output = environment.scratch().resolve("ptx");
    Disk.delete(output);
    return environment
        .python()
        .ask(new CompileRequest(file.toString(), output.toString(), Preflight.ARCHITECTURE));
  }
}
