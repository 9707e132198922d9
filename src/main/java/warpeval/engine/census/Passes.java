package warpeval.engine.census;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.FailureAdvice;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.measure.python.FailureCause;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.workspace.GpuUse;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Runs of the workload on one route of the code, each in a fresh copy. */
public record Passes(
    Recorder recorder,
    Environment environment,
    Copies copies,
    UserCommands commands,
    Captures captures,
    PatchSet code) {
  public Passes on(PatchSet other) {
    return new Passes(recorder, environment, copies, commands, captures, other);
  }

  WorkloadRun pass(Workload.Mode mode, List<Workload.Site> sites, String progress) {
    if (recorder.plan().get(Plan.Part.WORKLOAD).isEmpty()) {
      throw new MissingEvidence(
          Gap.Artifact.WORKLOAD,
          "no command was given that runs the application as production does, and none is ever"
              + " invented");
    }
    environment.provideCommand();
    recorder.say(progress);
    while (true) {
      if (mode == Workload.Mode.CAPTURE) {
        sites.forEach(site -> Disk.delete(Path.of(site.store()).resolveSibling("")));
        Disk.folder(captures.folder());
      }
      WorkloadRun run = run(mode, sites);
      if (run.finished().ok()) {
        return run;
      }
      FailureCause cause =
          FailureCause.of(run.finished(), recorder.plan().get(Plan.Part.WORKLOAD).orElseThrow());
      if (!environment.mends(cause)) {
        var advice = new FailureAdvice(recorder.evaluation());
        throw mode == Workload.Mode.SAMPLE || cause.kind() == FailureCause.Kind.TIMEOUT
            ? advice.onWorkload(cause, run.finished(), copies.snapshot().paths())
            : advice.onLaterRun(run.finished());
      }
    }
  }

  WorkloadRun run(Workload.Mode mode, List<Workload.Site> sites) {
    var gpu = new GpuUse(environment.interpreter().workspace());
    boolean wasKnown = gpu.isKnown();
    Path copy = copies.of(code);
    WorkloadRun run =
        commands.runWorkload(
            commands.workload(copy, code.variables(recorder.plan().device())), copy, mode, sites);
    if (!wasKnown && gpu.isKnown() && !run.finished().ok() && code.equals(PatchSet.TODAY)) {
      recorder.say("the workload uses the GPU, so it starts again under the GPU's lock");
      if (mode == Workload.Mode.CAPTURE) {
        sites.forEach(site -> Disk.delete(Path.of(site.store())));
      }
      return run(mode, sites);
    }
    return run;
  }

  /** Why {@code --check} rejects what the last pass on today's code left behind, if it does. */
  Optional<String> checkFailure() {
    return commands.checkFailure(copies.todays(), Map.of());
  }

  List<Workload.Site> sites(List<Seam> seams) {
    return seams.stream().map(captures::site).toList();
  }
}
