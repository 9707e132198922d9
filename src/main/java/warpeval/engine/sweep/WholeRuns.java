package warpeval.engine.sweep;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.RecordsRequest;
import warpeval.engine.messages.RecordsRequest.Role;
import warpeval.engine.messages.RecordsRequest.Subject;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Environment;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.measure.process.Runner;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.workspace.Batch;
import warpeval.protocol.measured.Phase;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.target.Seam;

/**
 * The whole workload on each route in turn, as steps of a sweep's job.
 *
 * @param seams those whose calls are timed within it
 */
public record WholeRuns(
    Recorder recorder,
    Environment environment,
    UserCommands commands,
    Captures captures,
    SweepJob job,
    List<Seam> seams) {

  private static final int MOST_ROUNDS = 3;

  /** A long workload is run once for each route; a short one is repeated within this time. */
  private static final double SECONDS_FOR_REPEATS = 30;

  /** Gives the runs of one job. */
  public interface Factory {
    WholeRuns of(SweepJob job, List<Seam> seams);
  }

  /** What a record says beside its figures, if anything. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Remarks(
      @Nullable String inputs, @Nullable String error, @Nullable Integer returncode) {}

  /** One finished run. */
  private record Run(WorkloadRun seen, Map<String, Object> env) {}

  /** The first round always runs. Others follow within {@code seconds}, by the census's time. */
  List<Batch.Step> steps(Optional<Double> seconds) {
    double perRound = recorder.census().whole().seconds() * job.patchSets().size();
    double affordable = seconds.orElse(Double.POSITIVE_INFINITY) / perRound;
    int rounds =
        (int)
            Math.min(
                Math.min(affordable, MOST_ROUNDS), Math.max(1, SECONDS_FOR_REPEATS / perRound));
    List<Batch.Step> steps =
        new ArrayList<>(
            new JobsGpu(job).steps(environment.interpreter(), recorder.plan().device()));
    for (int round = 0; round < Math.max(rounds, 1); round++) {
      for (PatchSet patchSet : job.patchSets()) {
        Path folder = folder(patchSet, round);
        if (!job.batch().hasEnded(folder)) {
          Disk.delete(folder);
          Path copy = job.copies().of(patchSet.named(Disk.name(folder)));
          Runner.Job run =
              workload(patchSet, copy)
                  .job(Disk.folder(folder), commands.workloadIn(copy), Workload.Mode.TIME, sites());
          steps.add(new Batch.Step("the whole workload on " + patchSet.name(), run, round > 0));
        }
      }
    }
    return steps;
  }

  /** A record for each route that ran. With {@code perCall}, also one of the seam's mean call. */
  List<JsonNode> records(boolean perCall) {
    List<Subject> subjects = new ArrayList<>();
    for (PatchSet patchSet : job.patchSets()) {
      List<Run> runs = runs(patchSet);
      if (!runs.isEmpty()) {
        subjects.add(whole(patchSet, runs));
        if (perCall) {
          subjects.add(perCall(patchSet, runs));
        }
      }
    }
    return environment.python().askHere(new RecordsRequest(subjects)).records();
  }

  private List<Run> runs(PatchSet patchSet) {
    List<Run> runs = new ArrayList<>();
    for (int round = 0; job.batch().hasEnded(folder(patchSet, round)); round++) {
      Path folder = folder(patchSet, round);
      Batch.Ending ending = job.batch().ending(folder);
      if (!ending.leftOut()) {
        runs.add(new Run(Workload.read(folder, ending.finished()), ending.env()));
      }
    }
    return runs;
  }

  private Subject whole(PatchSet patchSet, List<Run> runs) {
    ToDoubleFunction<WorkloadRun> inside = run -> run.tally(seams.get(0).id()).busyS();
    Map<String, List<Double>> phases =
        seams.size() > 1
            ? Map.of()
            : Map.of(
                Phase.IN_SEAM.key(),
                figures(runs, inside),
                Phase.AFTER_SEAM.key(),
                figures(
                    runs,
                    run -> Math.max(0, run.finished().seconds() - inside.applyAsDouble(run))));
    return subject(
        patchSet,
        Regime.WORKLOAD,
        runs,
        run -> run.finished().seconds(),
        phases,
        remarks(runs, null, null));
  }

  private Subject perCall(PatchSet patchSet, List<Run> runs) {
    String seam = seams.get(0).id();
    boolean called = runs.stream().allMatch(run -> run.seen().tally(seam).calls() > 0);
    return subject(
        patchSet,
        Regime.WARM,
        runs,
        run -> run.tally(seam).inclusiveS() / (double) Math.max(1, run.tally(seam).calls()),
        Map.of(),
        remarks(runs, "live", called ? null : "the workload did not call the seam"));
  }

  /** A run that failed says more than any other {@code error}. */
  private static Remarks remarks(List<Run> runs, @Nullable String inputs, @Nullable String error) {
    return runs.stream()
        .map(run -> run.seen().finished())
        .filter(finished -> !finished.ok())
        .findFirst()
        .map(failed -> new Remarks(inputs, failed.failure(), failed.status()))
        .orElse(new Remarks(inputs, error, null));
  }

  private Subject subject(
      PatchSet patchSet,
      Regime regime,
      List<Run> runs,
      ToDoubleFunction<WorkloadRun> figure,
      Map<String, List<Double>> phases,
      Remarks remarks) {
    Long peak =
        runs.stream()
            .flatMap(run -> Stream.ofNullable(run.seen().peakBytes()))
            .max(Long::compare)
            .orElse(null);
    return new Subject(
        regime.caseOf(patchSet.name()),
        figures(runs, figure),
        peak,
        runs.get(0).env(),
        runs.stream().map(run -> run.seen().replyFile()).toList(),
        patchSet.onWarp() ? Role.WARP : Role.WHOLE,
        new JobsGpu(job).device().orElse(null),
        phases,
        remarks);
  }

  private static List<Double> figures(List<Run> runs, ToDoubleFunction<WorkloadRun> figure) {
    return runs.stream().map(run -> figure.applyAsDouble(run.seen())).toList();
  }

  private Workload workload(PatchSet patchSet, Path copy) {
    return commands.workload(copy, patchSet.variables(recorder.plan().device()));
  }

  private List<Workload.Site> sites() {
    return seams.stream().map(captures::site).toList();
  }

  private Path folder(PatchSet patchSet, int round) {
    return job.folder().resolve(patchSet.name() + "." + round);
  }
}
