package warpeval.engine.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import warpeval.engine.work.Budget;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.measure.records.Records;
import warpeval.measure.workspace.Batch;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;

/** Measures the routes of a seam side by side: in the whole workload, and through its driver. */
public record Sweeper(
    Recorder recorder,
    Budget budget,
    SweepJobs jobs,
    WholeRuns.Factory wholeRuns,
    Function<SweepJob, Driver> drivers,
    Records judge,
    Seam seam) {
  private static final String NO_REPLAY = "its calls cannot be replayed";

  public void measure(int stage, List<String> names) {
    SeamState state = recorder.on(seam);
    SweepJob job =
        jobs.of(
            SweepJob.name(state, stage),
            state.all(Event.Measured.class).size(),
            names.stream().map(name -> PatchSet.of(state, name)).toList());
    Optional<Double> seconds = seconds(stage, names);
    boolean replays = state.capture().isPresent();
    Supplier<List<Batch.Step>> steps =
        () -> {
          recorder.say("measuring " + state.label() + ": " + String.join(", ", names));
          return replays
              ? both(
                  whole(job).steps(seconds.map(all -> all / 2)), List.of(drivers.apply(job).step()))
              : whole(job).steps(seconds);
        };
    Supplier<Event.Measured> read =
        () ->
            new Event.Measured(
                seam.id(),
                failures()
                    .withoutBrokenFormulations(
                        replays ? replayed(job, stage) : inTheWorkload(job, stage, NO_REPLAY)));
    SweepReader.requireNoneDiscarded(jobs.run(job, steps, seconds, read).sweep());
  }

  private Optional<Double> seconds(int stage, List<String> names) {
    if (stage != 5) {
      return budget.stated(1);
    }
    // Only the size series shows that an author's patch is wrong on more data.
    boolean hasOutsidePatch =
        names.stream()
            .flatMap(name -> recorder.on(seam).route(name).stream())
            .anyMatch(route -> route.author().outside());
    return budget.stated(2).or(() -> hasOutsidePatch ? Optional.empty() : budget.usual());
  }

  private Sweep replayed(SweepJob job, int stage) {
    Driver driver = drivers.apply(job);
    List<JsonNode> replays = driver.records();
    List<JsonNode> records = both(replays, whole(job).records(false));
    Census.Stage inRun = recorder.callsOf(seam);
    Optional<String> objection =
        new ReplayCost(inRun.calls(), inRun.inclusiveSeconds()).objection(records);
    if (objection.isEmpty()) {
      var reader = new SweepReader(recorder, judge, job, stem(stage), records);
      List<SizeSeries> sizes = reader.sizes(driver.memoryCap());
      return reader.sweep(stage, sizes, Map.of(), false).without(failures().wrongPatches(sizes));
    }
    recorder.say(objection.get() + ", so the calls are timed inside the workload");
    // Those times are no use, but a wrong result at another size is wrong all the same.
    var unused = new SweepReader(recorder, judge, job, stem(stage) + "-replays", replays);
    return inTheWorkload(job, stage, objection.get())
        .without(failures().wrongPatches(unused.sizes(driver.memoryCap())));
  }

  /** Calls that cannot be replayed are timed where the workload makes them. */
  private Sweep inTheWorkload(SweepJob job, int stage, String why) {
    return new SweepReader(recorder, judge, job, stem(stage), whole(job).records(true))
        .sweep(stage, List.of(), Map.of("sizes", why, "one-shot processes", why), true);
  }

  private WholeRuns whole(SweepJob job) {
    return wholeRuns.of(job, List.of(seam));
  }

  private SweepFailures failures() {
    return new SweepFailures(recorder, recorder.on(seam));
  }

  private String stem(int stage) {
    return SweepJob.name(recorder.on(seam), stage);
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
