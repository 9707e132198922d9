package warpeval.engine.census;

import java.nio.file.Path;
import java.util.List;
import warpeval.engine.work.Advice;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Variant;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.measure.python.Mishap;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Runs of the workload on one variant of the code, each in a fresh copy. */
record Passes(Work work, Variant code) {
  WorkloadRun pass(Workload.Mode mode, List<Workload.Site> sites, String progress) {
    if (work.plan().get(Plan.Part.WORKLOAD).isEmpty()) {
      throw new Lacking(
          Gap.Artifact.WORKLOAD,
          "no command was given that runs the application as production does, and none is ever"
              + " invented");
    }
    work.environment().provideCommand();
    work.say(progress);
    while (true) {
      if (mode == Workload.Mode.CAPTURE) {
        sites.forEach(site -> Disk.delete(Path.of(site.store()).resolveSibling("")));
        Disk.folder(work.copies().captures());
      }
      WorkloadRun run = run(mode, sites);
      if (run.finished().ok()) {
        return run;
      }
      Mishap mishap = Mishap.of(run.finished(), work.plan().get(Plan.Part.WORKLOAD).orElseThrow());
      if (!work.environment().mends(mishap)) {
        var advice = new Advice(work.evaluation());
        throw mode == Workload.Mode.SAMPLE || mishap.kind() == Mishap.Kind.TIMEOUT
            ? advice.onWorkload(mishap, run.finished(), work.snapshot().paths())
            : advice.onLaterRun(run.finished());
      }
    }
  }

  WorkloadRun run(Workload.Mode mode, List<Workload.Site> sites) {
    return work.copies()
        .runWorkload(work.copies().of(code), mode, sites, code.variables(work.plan().device()));
  }

  List<Workload.Site> sites(List<Seam> seams) {
    return seams.stream().map(work.copies()::site).toList();
  }
}
