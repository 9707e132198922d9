package warpeval.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.protocol.Binding;
import warpeval.protocol.Event;
import warpeval.protocol.Seam;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Sweep;

/** Measures variants of a seam side by side: in the whole workload, and through its driver. */
record Sweeper(Work work, Seam seam) {
  void measure(int stage, List<String> names) {
    SeamWork state = work.on(seam);
    List<Variant> variants = names.stream().map(name -> Variant.of(state, name)).toList();
    var job =
        SweepJob.of(
            work, SweepJob.name(state, stage), state.all(Event.Measured.class).size(), variants);
    // Calls that cannot be replayed are timed where the workload makes them.
    boolean live = state.capture().isEmpty();
    var whole = new WholeRuns(job, variants, List.of(seam));
    var driver = new Driver(job, seam, variants);
    Optional<Double> seconds = work.allowance(stage == 5 ? 2 : 1);
    job.run(
        () -> {
          work.say("measuring " + state.label() + ": " + String.join(", ", names));
          return Stream.concat(
                  whole.steps(seconds.map(all -> live ? all : all / 2), live).stream(),
                  live ? Stream.empty() : Stream.of(driver.step()))
              .toList();
        },
        variants.stream().anyMatch(Variant::onWarp),
        seconds);
    Sweep sweep;
    try {
      List<JsonNode> records =
          Stream.concat(
                  live ? Stream.empty() : driver.records().stream(), whole.records(live).stream())
              .toList();
      var reader = new SweepReader(work, work.fileStem(seam) + "-stage" + stage, records);
      List<Binding.Size> axes =
          live ? List.of() : driver.binding().map(Binding::size).orElse(List.of());
      Map<String, String> unmeasured = new TreeMap<>();
      if (axes.isEmpty()) {
        unmeasured.put(
            "sizes", live ? "its calls cannot be replayed" : "no recipe says how its inputs grow");
      }
      if (live) {
        unmeasured.put("one-shot processes", "its calls cannot be replayed");
      }
      sweep =
          reader.sweep(
              stage, reader.sizes(axes, driver.memoryCap()), unmeasured, live, job.batch().lock());
      work.record(new Event.Measured(seam.id(), sweep));
    } catch (Work.Lacking failed) {
      job.batch().collected();
      throw failed;
    }
    job.batch().collected();
    SweepReader.requireNoneDiscarded(sweep);
  }
}
