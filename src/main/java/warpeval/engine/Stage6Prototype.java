package warpeval.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.protocol.CudaDevice;
import warpeval.protocol.Event;
import warpeval.protocol.Gap;
import warpeval.protocol.Removal;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;
import warpeval.solutions.Recipe;

/** Stage 6: the Warp patch is written and compiled, and then proven on a CUDA device. */
record Stage6Prototype(Work work) {
  /** The oldest architecture that current CUDA compilers accept; its PTX runs on all later ones. */
  private static final int ARCHITECTURE = 75;

  void run(Seam seam) {
    Recipe recipe = work.recipes().named(work.on(seam).contract().orElseThrow().binding().recipe());
    var trial = new RouteTrial(work, seam, recipe.warpRoute());
    work.environment().provideWarp();
    Event.DeviceProbed probe = probe();
    if (work.on(seam).solution(Solution.WARP).isEmpty()) {
      trial.write();
    }
    if (work.on(seam).last(Event.Compiled.class).isEmpty()) {
      compile(seam);
    }
    if (probe.device() == null) {
      throw new Work.Lacking(Gap.Artifact.CUDA_DEVICE, probe.problem());
    }
    if (warp(seam).status() == Solution.Status.WRITTEN) {
      trial.prove();
    }
    if (warp(seam).status() == Solution.Status.FAILED) {
      work.record(
          new Event.Removed(
              seam.id(),
              new Removal(
                  Removal.Kind.CRITERION,
                  "Contract",
                  6,
                  warp(seam).note(),
                  "a prototype that fails a required check is not timed")));
    }
  }

  private Solution warp(Seam seam) {
    return work.on(seam).solution(Solution.WARP).orElseThrow();
  }

  private Event.DeviceProbed probe() {
    String name = work.plan().device();
    JsonNode reply = work.environment().python().ask("device", Map.of("device", name));
    String version = reply.path("warp").asText();
    CudaDevice device =
        reply.path("device").isObject() ? Json.as(reply.path("device"), CudaDevice.class) : null;
    Event.DeviceProbed probe;
    if (device == null) {
      probe =
          new Event.DeviceProbed(
              version, null, "Warp " + version + " finds no " + name + " on this host");
    } else if (device.testDouble() && !work.session().host().admitsTestDouble()) {
      probe = new Event.DeviceProbed(version, null, name + " is a test double, and no GPU");
    } else {
      probe = new Event.DeviceProbed(version, device, "");
    }
    work.session().recordChange(probe);
    return probe;
  }

  private void compile(Seam seam) {
    work.say("compiling the Warp patch for CUDA");
    Path copy = work.copies().variant(seam, Solution.WARP);
    Path output = work.copies().scratch().resolve("ptx");
    Disk.delete(output);
    Path file = copy.resolve(requireNonNull(warp(seam).patch()).routeFile());
    JsonNode reply =
        work.environment()
            .python()
            .ask(
                "compile",
                Map.of(
                    "file",
                    file.toString(),
                    "folder",
                    output.toString(),
                    "architecture",
                    ARCHITECTURE));
    int kernels = reply.path("kernels").asInt();
    if (kernels == 0) {
      throw new Work.Lacking(
          Gap.Artifact.PATCH,
          "the built-in Warp patch, which needs Warp 1.12 or later built with CUDA, gave no PTX: "
              + reply.path("problem").asText("no file was written"));
    }
    work.record(
        new Event.Compiled(
            seam.id(),
            ARCHITECTURE,
            kernels,
            work.saveJson(work.fileStem(seam) + "-compile", ".json", reply)));
  }
}
