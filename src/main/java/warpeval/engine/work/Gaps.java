package warpeval.engine.work;

import java.util.ArrayList;
import java.util.List;
import warpeval.measure.process.Scheduler;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** The evidence that one command has found missing so far. */
public final class Gaps {
  /** Stands for a seam in a gap that holds up all of them. */
  public static final String EVERY_SEAM = "";

  private final Recorder recorder;
  private final List<Gap> found = new ArrayList<>();

  public Gaps(Recorder recorder) {
    this.recorder = recorder;
  }

  /** Runs a step, and notes what it lacks as a gap of the seam. */
  public void attempt(String seam, Runnable step) {
    try {
      step.run();
    } catch (MissingEvidence lacking) {
      found.add(lacking.asGap(stage(), seam));
    } catch (PythonSide.NoReply | Scheduler.JobLost crashed) {
      add(Gap.Artifact.MEASUREMENT, seam, String.valueOf(crashed.getMessage()));
    }
  }

  public void add(Gap.Artifact artifact, String seam, String detail) {
    found.add(new Gap(artifact, stage(), seam, detail, null));
  }

  public List<Gap> all() {
    return List.copyOf(found);
  }

  public boolean holdUp(Seam seam) {
    return found.stream().anyMatch(gap -> List.of(EVERY_SEAM, seam.id()).contains(gap.seam()));
  }

  private int stage() {
    return recorder.evaluation().last(Event.StageBegan.class).orElseThrow().stage();
  }
}
