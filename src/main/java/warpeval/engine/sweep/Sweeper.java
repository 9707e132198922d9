package warpeval.engine.sweep;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import warpeval.engine.work.Variant;
import warpeval.engine.work.Work;
import warpeval.measure.lab.Batch;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamWork;

/** Measures variants of a seam side by side: in the whole workload, and through its driver. */
public final class Sweeper {
  private static final String NO_REPLAY = "its calls cannot be replayed";

  private final Work work;
  private final SeamWork seam;
  private final int stage;
  private final SweepJob job;
  private final WholeRuns whole;
  private final Optional<Double> seconds;

  public Sweeper(Work work, SeamWork seam, int stage, List<String> names) {
    this.work = work;
    this.seam = seam;
    this.stage = stage;
    job =
        SweepJob.of(
            work,
            SweepJob.name(seam, stage),
            seam.all(Event.Measured.class).size(),
            names.stream().map(name -> Variant.of(seam, name)).toList());
    whole = new WholeRuns(job, List.of(seam.seam()));
    seconds = work.allowance(stage == 5 ? 2 : 1);
  }

  public void measure() {
    SweepReader.requireNoneDiscarded(seam.capture().isPresent() ? replayed() : live());
  }

  private Sweep replayed() {
    var driver = new Driver(job, seam.seam());
    return run(
        () -> both(whole.steps(seconds.map(all -> all / 2), false), List.of(driver.step())),
        () -> {
          SweepReader reader = reader(both(driver.records(), whole.records(false)));
          return reader.sweep(stage, reader.sizes(driver.memoryCap()), Map.of(), false);
        });
  }

  /** Calls that cannot be replayed are timed where the workload makes them. */
  private Sweep live() {
    Map<String, String> omitted = Map.of("sizes", NO_REPLAY, "one-shot processes", NO_REPLAY);
    return run(
        () -> whole.steps(seconds, true),
        () -> reader(whole.records(true)).sweep(stage, List.of(), omitted, true));
  }

  private Sweep run(Supplier<List<Batch.Step>> steps, Supplier<Sweep> read) {
    String names = job.variants().stream().map(Variant::name).collect(joining(", "));
    return job.run(
            () -> {
              work.say("measuring " + seam.label() + ": " + names);
              return steps.get();
            },
            seconds,
            () -> new Event.Measured(seam.seam().id(), withoutWrongPatches(read.get())))
        .sweep();
  }

  /** A patch that is wrong at another size fails, and keeps none of its figures. */
  private Sweep withoutWrongPatches(Sweep sweep) {
    Set<String> failed = new TreeSet<>();
    for (SizeSeries series : sweep.sizes()) {
      for (SizeSeries.Point point : series.points()) {
        Optional<Solution> route = seam.solution(point.variant());
        if (route.isPresent()
            && isItsFault(route.get(), series, point)
            && failed.add(point.variant())) {
          String note =
              "%s failed on another size: it disagrees with the oracle at %s = %d (%s)"
                  .formatted(point.variant(), series.axis(), point.size(), point.file());
          work.say(note);
          work.record(
              new Event.SolutionSettled(
                  seam.seam().id(), route.get().ended(Solution.Status.FAILED, note)));
        }
      }
    }
    return sweep.without(failed);
  }

  /** Where a recipe's reference judges, another patch may only be doing what today's code does. */
  private boolean isItsFault(Solution route, SizeSeries series, SizeSeries.Point point) {
    boolean todayIsRight =
        series.of(Solution.BASELINE).stream()
            .anyMatch(
                own -> own.size() == point.size() && own.measurement() != null && !own.unchecked());
    return point.result() == SizeSeries.Result.WRONG
        && (todayIsRight || !seam.servedByRecipe() || route.author() == Solution.Author.RECIPE);
  }

  private SweepReader reader(List<JsonNode> records) {
    return new SweepReader(job, SweepJob.name(seam, stage), records);
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
