package warpeval.engine.sweep;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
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
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Regime;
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
    // Only the size series shows that an author's patch is wrong on more data.
    boolean hasOutsidePatch =
        names.stream()
            .flatMap(name -> seam.solution(name).stream())
            .anyMatch(route -> route.author().outside());
    seconds =
        stage == 5
            ? work.allowance(2).or(() -> hasOutsidePatch ? Optional.empty() : work.usualAllowance())
            : work.allowance(1);
  }

  public void measure() {
    SweepReader.requireNoneDiscarded(seam.capture().isPresent() ? replayed() : live());
  }

  private Sweep replayed() {
    var driver = new Driver(job, seam.seam());
    return run(
        () -> both(whole.steps(seconds.map(all -> all / 2)), List.of(driver.step())),
        () -> read(driver));
  }

  private Sweep read(Driver driver) {
    List<JsonNode> replays = driver.records();
    List<JsonNode> records = both(replays, whole.records(false));
    Census.Stage inRun = work.evaluation().census().orElseThrow().stage(seam.seam()).orElseThrow();
    Optional<String> objection =
        new ReplayCost(inRun.calls(), inRun.inclusiveSeconds()).objection(records);
    if (objection.isEmpty()) {
      SweepReader reader = reader(records);
      List<SizeSeries> sizes = reader.sizes(driver.memoryCap());
      return reader.sweep(stage, sizes, Map.of(), false).without(wrongPatches(sizes));
    }
    work.say(objection.get() + ", so the calls are timed inside the workload");
    // Those times are no use, but a wrong result at another size is wrong all the same.
    var unused = new SweepReader(job, SweepJob.name(seam, stage) + "-replays", replays);
    return inTheWorkload(objection.get()).without(wrongPatches(unused.sizes(driver.memoryCap())));
  }

  /** Calls that cannot be replayed are timed where the workload makes them. */
  private Sweep live() {
    return run(() -> whole.steps(seconds), () -> inTheWorkload(NO_REPLAY));
  }

  private Sweep inTheWorkload(String why) {
    return reader(whole.records(true))
        .sweep(stage, List.of(), Map.of("sizes", why, "one-shot processes", why), true);
  }

  private Sweep run(Supplier<List<Batch.Step>> steps, Supplier<Sweep> read) {
    String names = job.variants().stream().map(Variant::name).collect(joining(", "));
    return job.run(
            () -> {
              work.say("measuring " + seam.label() + ": " + names);
              return steps.get();
            },
            seconds,
            () -> new Event.Measured(seam.seam().id(), withoutBrokenFormulations(read.get())))
        .sweep();
  }

  /** Where all else was measured, a formulation's discarded case is its own fault, and no gap. */
  private Sweep withoutBrokenFormulations(Sweep sweep) {
    Map<Solution, String> broken = new LinkedHashMap<>();
    for (Map.Entry<String, String> discarded : sweep.discarded().entrySet()) {
      Optional<Solution> route = seam.solution(Regime.variantOf(discarded.getKey()));
      if (route.filter(SeamWork::isFormulation).isEmpty()) {
        return sweep;
      }
      broken.putIfAbsent(
          route.orElseThrow(),
          "its case %s, which was discarded since %s"
              .formatted(discarded.getKey(), discarded.getValue()));
    }
    broken.forEach(this::fail);
    return sweep.without(broken.keySet().stream().map(Solution::name).collect(toSet()));
  }

  private void fail(Solution route, String check) {
    String note = route.name() + " failed on " + check;
    work.say(note);
    work.record(
        new Event.SolutionSettled(seam.seam().id(), route.ended(Solution.Status.FAILED, note)));
  }

  /** A patch that is wrong at another size fails, and keeps none of its figures. */
  private Set<String> wrongPatches(List<SizeSeries> sizes) {
    Set<String> failed = new TreeSet<>();
    for (SizeSeries series : sizes) {
      for (SizeSeries.Point point : series.points()) {
        Optional<Solution> route = seam.solution(point.variant());
        if (route.isPresent()
            && isItsFault(route.get(), series, point)
            && failed.add(point.variant())) {
          fail(
              route.get(),
              "another size: it disagrees with the oracle at %s = %d (%s)"
                  .formatted(series.axis(), point.size(), point.file()));
        }
      }
    }
    return failed;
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
