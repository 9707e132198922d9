package warpeval.evidence.hand;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Plane;
import warpeval.evidence.packet.Tally;
import warpeval.evidence.packet.Unit;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Profile;

/** The stages of a profile written by hand, whichever way it was saved. */
final class Stages {
  static final String LATENCY = "latencyms";
  static final String PEAK = "peakmemorymib";
  private static final String SOURCE = "stated by hand";

  private final Input input;
  private final List<Profile.StageCost> stages = new ArrayList<>();
  private @Nullable Double totalMs;

  Stages(Input input) {
    this.input = input;
  }

  void add(String name, @Nullable Double ms, @Nullable Double mib) {
    if (name.isBlank()) {
      throw input.error("has a stage with no name. Name each for its function or module.");
    }
    stages.add(
        new Profile.StageCost(
            input.keepStage(InputLimits.name(name.strip())),
            ms == null ? null : ms / 1e3,
            mib == null ? null : mib * Figures.MIB));
  }

  void total(@Nullable Double ms) {
    if (totalMs != null && ms != null && !totalMs.equals(ms)) {
      throw input.error("gives two different totals. Keep the one for the whole workload.");
    }
    totalMs = ms == null ? totalMs : ms;
  }

  void describe(Draft draft) {
    if (stages.isEmpty() && !input.isCutOff()) {
      throw input.error("lists no stages. Give each a name and latency_ms.");
    }
    List<Tally.Entry> times = entries(Profile.StageCost::time, 1e9);
    List<Tally.Entry> peaks = entries(Profile.StageCost::peakBytes, 1);
    long total =
        totalMs == null ? Tally.sum(times, Tally.Entry::total) : Numbers.round(totalMs * 1e6);
    if (times.stream().anyMatch(stage -> stage.total() > total)) {
      throw input.error(
          "has a stage that takes longer than total_ms. Give both for the same run, in"
              + " milliseconds.");
    }
    draft.coverage.put("stages", (long) stages.size());
    if (totalMs != null || !times.isEmpty()) {
      draft.fact(
          "total_time",
          "the workload",
          total,
          Unit.NS,
          totalMs == null ? "the stages' sum" : SOURCE);
      draft.run.total("total time", total, Unit.NS);
    }
    draft.fact("stages", "listed", stages.size(), Unit.COUNT, SOURCE);
    draft.top("stage_time", "time", times, Unit.NS, SOURCE);
    draft.top("stage_peak", "peak memory", peaks, Unit.BYTES, SOURCE);
    draft.plane(Plane.HOST_TIME, level(times, "latency_ms"));
    draft.plane(Plane.PHYSICAL_MEMORY, level(peaks, "peak_memory_mib"));
    draft.gap("The figures were written by hand, and no raw record backs them.");
    if (totalMs == null && !times.isEmpty()) {
      draft.gap("No total is given, so the stages were added up as if none overlapped.");
    }
    stages.forEach(draft.costs::add);
    draft.costs.total(total / 1e9);
    draft.run.family = "hand-written";
    draft.run.listsEverySpan = false;
    draft.run.spans.addAll(times);
    draft.run.peakBytes = peaks.stream().map(Tally.Entry::total).max(Long::compare).orElse(null);
  }

  private Capability level(List<Tally.Entry> given, String key) {
    return given.isEmpty()
        ? Capability.unavailable("no stage gives " + key)
        : Capability.complete("every stage gives " + key)
            .downgradedIf(
                given.size() < stages.size(),
                given.size() + " of " + stages.size() + " stages give " + key);
  }

  private List<Tally.Entry> entries(
      Function<Profile.StageCost, @Nullable Double> figure, double scale) {
    return stages.stream()
        .flatMap(
            stage ->
                Stream.ofNullable(figure.apply(stage))
                    .map(value -> new Tally.Entry(stage.name(), 1, Numbers.round(value * scale))))
        .toList();
  }
}
