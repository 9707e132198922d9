package warpeval.report.seam;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Phase;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** How firm the timings are, and what a warm Warp call is made of. */
record SpreadTable(SeamState state, Sweep sweep) {
  void addTo(Section.Builder page) {
    List<Measurement> warm = cases(Stream.of(Regime.WARM)).toList();
    if (warm.isEmpty()) {
      return;
    }
    page.heading("Samples and checks");
    Map<Boolean, List<Measurement>> repeated =
        cases(Stream.of(Regime.COLD, Regime.CACHED, Regime.WORKLOAD))
            .collect(Collectors.partitioningBy(each -> each.samples().size() > 1));
    page.caption(
        "A time is the median of its samples. As a check of the timer, four times the work should"
            + " take about four times as long (the null test). Retained memory is what the calls"
            + " left allocated on the host.{}",
        requireNonNull(repeated.get(false)).isEmpty()
            ? ""
            : " A one-shot or whole-workload case that is not listed has one sample.");
    page.add(
        Block.Table.of(
            "Case | Samples | Shortest | Longest | With four times the work | Retained",
            Stream.concat(
                warm.stream().map(each -> row(each, Prose.NOT_MEASURED)),
                requireNonNull(repeated.get(true)).stream()
                    .map(each -> row(each, Prose.missing("n/a"))))));
    warm.forEach(each -> parts(page, each));
  }

  private Stream<Measurement> cases(Stream<Regime> regimes) {
    return regimes.flatMap(
        regime -> state.timedRoutes().stream().flatMap(name -> sweep.of(name, regime).stream()));
  }

  private static List<Prose> row(Measurement each, Prose missing) {
    Figure.Source record = Figure.Source.of(each);
    return List.of(
        Prose.code(each.name()),
        Prose.of("{}", record.count("/timing/samples_s", each.samples().size())),
        Prose.of("{}", Figure.sample(each, Collections.min(each.samples()))),
        Prose.of("{}", Figure.sample(each, Collections.max(each.samples()))),
        Cells.of(
            Optional.ofNullable(each.nullRatio())
                .map(ratio -> record.factor("/null_test/observed_ratio", ratio)),
            missing),
        Cells.of(
            Optional.ofNullable(each.retainedBytes())
                .map(bytes -> record.memory("/host/retained_bytes", (double) bytes)),
            missing));
  }

  private static void parts(Section.Builder page, Measurement warm) {
    Prose parts =
        Prose.join(
            ", ",
            EnumSet.range(Phase.BUILD, Phase.WRAPPER).stream()
                .flatMap(
                    phase ->
                        Figure.phase(warm, phase)
                            .map(time -> Prose.of("{} {}", phase.words(), time))
                            .stream()));
    if (!parts.isEmpty()) {
      page.bullet(
          Note.measured(
              "Parts of a warm call",
              "in {}, {}. They come from a pass that waits for the device after each, so they need"
                  + " not add up to the call.",
              Cells.route(warm),
              parts));
    }
  }
}
