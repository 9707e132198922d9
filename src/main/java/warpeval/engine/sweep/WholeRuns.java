package warpeval.engine.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import warpeval.engine.work.Variant;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.lab.Batch;
import warpeval.measure.process.Runner;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.records.Records;
import warpeval.measure.records.RunResources;
import warpeval.protocol.measured.Phase;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.target.Seam;

/**
 * The whole workload on each variant in turn, as steps of a sweep's job.
 *
 * @param seams those whose calls are timed within it
 */
record WholeRuns(SweepJob job, List<Seam> seams) {

  private static final int MOST_ROUNDS = 3;

  /** A long workload is run once for each variant; a short one is repeated within this time. */
  private static final double SECONDS_FOR_REPEATS = 30;

  /** One finished run. */
  private record Run(WorkloadRun seen, Map<String, Object> env) {}

  /** The first round always runs. Others follow within {@code seconds}, by the census's time. */
  List<Batch.Step> steps(Optional<Double> seconds) {
    double perRound =
        work().evaluation().census().orElseThrow().whole().seconds() * job.variants().size();
    double affordable = seconds.orElse(Double.POSITIVE_INFINITY) / perRound;
    int rounds =
        (int)
            Math.min(
                Math.min(affordable, MOST_ROUNDS), Math.max(1, SECONDS_FOR_REPEATS / perRound));
    List<Batch.Step> steps = new ArrayList<>(new JobsGpu(job).steps());
    for (int round = 0; round < Math.max(rounds, 1); round++) {
      for (Variant variant : job.variants()) {
        Path folder = folder(variant, round);
        if (!job.batch().hasEnded(folder)) {
          Disk.delete(folder);
          Path copy = job.copies().of(variant.named(Disk.name(folder)));
          Runner.Job run =
              workload(variant, copy)
                  .job(
                      Disk.folder(folder),
                      job.copies().workloadIn(copy),
                      Workload.Mode.TIME,
                      sites());
          steps.add(new Batch.Step("the whole workload on " + variant.name(), run, round > 0));
        }
      }
    }
    return steps;
  }

  /** A record for each variant that ran. With {@code perCall}, also one of the seam's mean call. */
  List<JsonNode> records(boolean perCall) {
    List<JsonNode> records = new ArrayList<>();
    for (Variant variant : job.variants()) {
      List<Run> runs = runs(variant);
      if (!runs.isEmpty()) {
        records.add(whole(variant, runs));
        if (perCall) {
          records.add(perCall(variant, runs));
        }
      }
    }
    return records;
  }

  private List<Run> runs(Variant variant) {
    List<Run> runs = new ArrayList<>();
    for (int round = 0; job.batch().hasEnded(folder(variant, round)); round++) {
      Path folder = folder(variant, round);
      Batch.Ending ending = job.batch().ending(folder);
      if (!ending.leftOut()) {
        runs.add(new Run(Workload.read(folder, ending.finished()), ending.env()));
      }
    }
    return runs;
  }

  private ObjectNode whole(Variant variant, List<Run> runs) {
    ObjectNode record = record(variant, Regime.WORKLOAD, runs, run -> run.finished().seconds());
    if (seams.size() == 1) {
      ToDoubleFunction<WorkloadRun> inside = run -> run.tally(seams.get(0).id()).busyS();
      record
          .withObjectProperty("timing")
          .putObject("phases_s")
          .put(Phase.IN_SEAM.key(), Records.median(figures(runs, inside)))
          .put(
              Phase.AFTER_SEAM.key(),
              Records.median(
                  figures(
                      runs,
                      run -> Math.max(0, run.finished().seconds() - inside.applyAsDouble(run)))));
    }
    return record;
  }

  private ObjectNode perCall(Variant variant, List<Run> runs) {
    String seam = seams.get(0).id();
    ObjectNode record =
        record(
                variant,
                Regime.WARM,
                runs,
                run -> run.tally(seam).inclusiveS() / (double) Math.max(1, run.tally(seam).calls()))
            .put("inputs", "live");
    return runs.stream().allMatch(run -> run.seen().tally(seam).calls() > 0) || record.has("error")
        ? record
        : record.put("error", "the workload did not call the seam");
  }

  private ObjectNode record(
      Variant variant, Regime regime, List<Run> runs, ToDoubleFunction<WorkloadRun> figure) {
    List<WorkloadRun> seen = runs.stream().map(Run::seen).toList();
    Long peak =
        seen.stream()
            .flatMap(run -> Stream.ofNullable(run.peakBytes()))
            .max(Long::compare)
            .orElse(null);
    ObjectNode record =
        Records.compose(
            regime.caseOf(variant.name()), figures(runs, figure), peak, runs.get(0).env());
    RunResources.addTo(record, seen);
    seen.stream()
        .map(WorkloadRun::finished)
        .filter(finished -> !finished.ok())
        .findFirst()
        .ifPresent(
            failed -> record.put("error", failed.failure()).put("returncode", failed.status()));
    if (variant.onWarp()) {
      ObjectNode timing =
          record
              .withObjectProperty("timing")
              .put("warp_candidate", true)
              .put("launches", seen.stream().mapToLong(WorkloadRun::launches).sum());
      if (seen.stream().allMatch(WorkloadRun::awaitedItsLaunches)) {
        timing.put("statistic", Records.SYNCHRONIZED);
      }
      new JobsGpu(job)
          .device()
          .filter(gpu -> seen.stream().allMatch(run -> run.devices().equals(List.of(gpu.alias()))))
          .ifPresent(gpu -> timing.put("device", gpu.alias()).set("warp_device", Json.tree(gpu)));
    }
    return record;
  }

  private static List<Double> figures(List<Run> runs, ToDoubleFunction<WorkloadRun> figure) {
    return runs.stream().map(run -> figure.applyAsDouble(run.seen())).toList();
  }

  private Workload workload(Variant variant, Path copy) {
    return job.copies().workload(copy, variant.variables(work().plan().device()));
  }

  private List<Workload.Site> sites() {
    return seams.stream().map(job.copies()::site).toList();
  }

  private Path folder(Variant variant, int round) {
    return job.folder().resolve(variant.name() + "." + round);
  }

  private Work work() {
    return job.work();
  }
}
