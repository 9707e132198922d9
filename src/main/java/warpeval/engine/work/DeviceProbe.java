package warpeval.engine.work;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.DeviceRequest;
import warpeval.io.HostError;
import warpeval.io.Quoting;
import warpeval.measure.python.PythonSide;
import warpeval.measure.workspace.GpuUse;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;

/** Has Warp allocate, launch and read back on the approved device, so that no patch is blamed. */
public record DeviceProbe(Recorder recorder, Environment environment, boolean admitsTestDouble) {
  /** Not Warp's "Failed to allocate", which a patch's bad index also leads to. */
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("(?i)out.?of.?memory|RESOURCE_EXHAUSTED");

  /** No code of a patch has run yet when the driver says this, so it may have passed since. */
  private static final Pattern NO_CONTEXT =
      Pattern.compile("(?i)primary.context|busy or unavailable");

  /** The probe's own context, and a desktop's, take less of a card than this. */
  private static final long BYTES_OF_AN_IDLE_CARD = 1536L << 20;

  public Event.DeviceProbed probe() {
    environment.provideWarp();
    return recorded(ask());
  }

  /** Says at the outset what would keep Warp from being measured. The work goes on. */
  public void beforeProfiling() {
    if (!environment.gpu().hasDriver()) {
      return;
    }
    try {
      environment.provideWarp();
    } catch (HostError failed) {
      recorder.say("Warning: " + failed.getMessage());
      return;
    }
    Event.DeviceProbed probe = probe();
    if (probe.device() == null) {
      recorder.say(
          "Warning: "
              + probe.problem()
              + ". The work goes on, and would end INCOMPLETE at stage 6.");
    } else if (VersionRange.compare(probe.warpVersion(), WarpRelease.OLDEST) < 0) {
      recorder.say(
          "Warning: the built-in patches need Warp %s or later, and this Python has %s."
              .formatted(WarpRelease.OLDEST, probe.warpVersion()));
    }
  }

  /**
   * A Warp patch has failed a check. That counts against it only if the host is still sound.
   *
   * @param output of its checks, where Warp writes CUDA's errors, even those that a patch catches
   */
  public void requireSoundHost(String output) {
    DeviceRequest.Reply again = ask();
    long usedBytes = again.totalBytes() - again.freeBytes();
    Event.DeviceProbed probe = recorded(again);
    if (probe.device() == null) {
      throw new MissingEvidence(Gap.Artifact.CUDA_DEVICE, probe.problem());
    }
    if (NO_CONTEXT.matcher(output).find()) {
      throw new MissingEvidence(
          Gap.Artifact.CUDA_DEVICE,
          "a check could get no CUDA context on %s, which another process may have held"
              .formatted(recorder.plan().device()));
    }
    if (OUT_OF_MEMORY.matcher(output).find() && usedBytes > BYTES_OF_AN_IDLE_CARD) {
      throw new MissingEvidence(
          Gap.Artifact.CUDA_DEVICE,
          "a check ran out of memory while other processes hold %s of the %s of %s"
              .formatted(
                  Figures.memory((double) usedBytes),
                  Figures.memory((double) again.totalBytes()),
                  recorder.plan().device()));
    }
  }

  private DeviceRequest.Reply ask() {
    String name = recorder.plan().device();
    try {
      return environment
          .python()
          .ask(new DeviceRequest(name), environment.scratch(), Map.of(GpuUse.LOCK, name));
    } catch (PythonSide.NoReply crashed) {
      return new DeviceRequest.Reply(null, crashed.getMessage(), 0, 0);
    }
  }

  private Event.DeviceProbed recorded(DeviceRequest.Reply reply) {
    Event.DeviceProbed probe =
        verdict(environment.warpVersion(), reply.device(), requireNonNullElse(reply.problem(), ""));
    recorder.recordChange(probe);
    return probe;
  }

  private Event.DeviceProbed verdict(String version, @Nullable CudaDevice device, String problem) {
    String name = recorder.plan().device();
    if (device == null) {
      return new Event.DeviceProbed(
          version,
          null,
          problem.isEmpty()
              ? "Warp %s finds no %s on this host%s".formatted(version, name, advice(version))
              : "Warp %s cannot use %s on this host: %s%s"
                  .formatted(version, name, withoutFullStop(problem), advice(version)));
    }
    return device.testDouble() && !admitsTestDouble
        ? new Event.DeviceProbed(version, null, name + " is a test double, and no GPU")
        : new Event.DeviceProbed(version, device, "");
  }

  /** The tool would have installed a release that fits, so this one is the user's choice. */
  private String advice(String version) {
    return environment.gpu().runs(version)
        ? ""
        : ". This driver or GPU needs Warp %s or earlier, in the interpreter and in the target's pin"
            .formatted(WarpRelease.LAST_WITH_CUDA_12);
  }

  private static String withoutFullStop(String words) {
    return Quoting.oneLine(words.strip()).replaceFirst("\\.$", "");
  }
}
