package warpeval.engine.work;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.journal.Placeholders;
import warpeval.measure.process.Finished;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.plan.Plan;

/** Runs the approved commands in a copy of the target. */
public record UserCommands(
    Recorder recorder,
    Environment environment,
    Captures captures,
    TargetWatch targetWatch,
    Placeholders placeholders) {
  public WorkloadRun runWorkload(
      Workload workload, Path copy, Workload.Mode mode, List<Workload.Site> sites) {
    WorkloadRun run = workload.run(workloadIn(copy), mode, sites);
    targetWatch.requireUntouched();
    return run;
  }

  /** Why the user's check rejects what the workload left in the copy, if it does. */
  public Optional<String> checkFailure(Path copy, Map<String, String> variables) {
    return recorder
        .plan()
        .get(Plan.Part.CHECK)
        .map(command -> run(command, copy, variables))
        .filter(finished -> !finished.ok())
        .map(Finished::failure);
  }

  /** Runs one of the approved commands in a copy, with nothing wrapped. */
  public Finished run(String command, Path copy, Map<String, String> variables) {
    Finished finished = workload(copy, variables).check(redirected(command, copy));
    targetWatch.requireUntouched();
    return finished;
  }

  public Workload workload(Path copy, Map<String, String> variables) {
    return new Workload(
        environment.interpreter(),
        copy,
        variables,
        new Workload.Scope(
            recorder.evaluation().watched().stream().map(captures::site).toList(),
            recorder.plan().number(Plan.Part.WINDOW).orElse(null)));
  }

  public String workloadIn(Path copy) {
    return redirected(recorder.plan().get(Plan.Part.WORKLOAD).orElseThrow(), copy);
  }

  private String redirected(String command, Path copy) {
    return placeholders.redirect(command, copy);
  }
}
