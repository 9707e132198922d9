package warpeval.engine.stages;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;

/** Stage 8: holds each measured seam to its thresholds, and records how far the work got. */
record Stage8Summarize(Recorder recorder, Gaps gaps) {
  void run() {
    for (SeamState seam : recorder.evaluation().standing()) {
      if (seam.measuredEndToEnd()) {
        gaps.attempt(seam.seam().id(), () -> judge(seam, recorder.evaluation().settings()));
      }
    }
    recorder.record(new Event.Concluded(gaps.all()));
  }

  private void judge(SeamState seam, Settings settings) {
    var thresholds = new Thresholds(seam, settings.requirements());
    if (thresholds.awaitAFreeGpu()) {
      throw new MissingEvidence(
          Gap.Artifact.MEASUREMENT,
          "Warp missed a threshold of time while other processes used the GPU, which decides"
              + " nothing. `resume` measures it again");
    }
    Optional<Removal> missed = thresholds.missed();
    missed.ifPresent(removal -> recorder.record(new Event.Removed(seam.seam().id(), removal)));
    if (missed.isEmpty() && settings.objectives().contains(Objective.MEMORY)) {
      requireDevicePeaks(seam.sweep().orElseThrow());
    }
  }

  /** Without them, the host's peaks would be taken for the answer. */
  private static void requireDevicePeaks(Sweep sweep) {
    List<Measurement> onDevice = sweep.lackingDevicePeaks();
    if (!onDevice.isEmpty()) {
      throw new MissingEvidence(
          Gap.Artifact.MEASUREMENT,
          "memory is an objective, and neither NVML nor the allocators gave a device peak for %s (%s). Resume on a host where NVML lists the processes, which a container needs the host's process IDs for, or start again with --objective latency"
              .formatted(
                  (onDevice.size() > 1 ? "each of " : "")
                      + onDevice.stream().map(Measurement::name).collect(joining(", ")),
                  onDevice.get(0).file()));
    }
  }
}
