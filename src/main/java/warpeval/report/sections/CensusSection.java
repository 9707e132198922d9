package warpeval.report.sections;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Claim;
import warpeval.report.document.BarPlot;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;
import warpeval.report.seam.RouteTable;

/** Where the time goes. */
record CensusSection(Evaluation evaluation) {
  private static final String HEADER = "ID | Operation | Time | Peak mem | Evaluation status";
  private static final String WORDS =
      "A seam is a function that a patch could replace, and a route is one way to replace it. The"
          + " oracle says what a right result is, and the contract what a route must keep. The host"
          + " is the machine without its GPU.";
  private static final int MOST_UNMEASURED_ROWS = 20;

  /** A stage of the workload. One that was timed has a share. */
  private record Row(
      String id,
      Prose name,
      Prose place,
      Optional<Measurement> cost,
      Optional<Figure> share,
      Prose status) {
    List<Prose> cells() {
      return List.of(
          Prose.of("{}", id),
          Prose.of("{}{}", name, place.within(" ({})")),
          Cells.time(cost),
          Cells.memory(cost),
          status);
    }

    BarPlot.Row bar() {
      return new BarPlot.Row(
          Prose.of("{}{}", id.startsWith("B") ? id + " " : "", name),
          Cells.of(share, Prose.NOT_MEASURED),
          share.map(Figure::value).stream().toList());
    }
  }

  static Figure share(Census census, Census.Stage stage) {
    return Figure.Source.journal(stage.seam())
        .time("/busy_seconds", stage.busySeconds())
        .shareOf(Figure.time(census.whole()));
  }

  static Figure share(Census.HotSpot spot) {
    return Figure.Source.journal(spot.symbol()).share("/time_share", spot.timeShare());
  }

  static Prose name(Census.HotSpot spot) {
    return name(spot.symbol());
  }

  static Prose name(String symbol) {
    return isCode(symbol)
        ? Prose.code(symbol)
        : Prose.of("{}", symbol.substring(1, symbol.length() - 1));
  }

  /** Start-up and the like are words in angle brackets, and have no place. */
  private static boolean isCode(String symbol) {
    return !symbol.matches("<.* .*>");
  }

  /** What the runs were cut to, or nothing if they went to their end. */
  static Prose window(Evaluation evaluation) {
    return evaluation
        .census()
        .filter(Census::windowClosed)
        .flatMap(census -> evaluation.settings().plan().get(Plan.Part.WINDOW))
        .map(calls -> Prose.of("its first {} seam calls (--window)", calls))
        .orElse(Prose.EMPTY);
  }

  Section section() {
    var page = new Section.Builder();
    Map<String, SeamState> untimed = new LinkedHashMap<>();
    evaluation.seams().forEach(state -> untimed.put(state.seam().id(), state));
    evaluation
        .census()
        .ifPresentOrElse(
            census -> measured(page, census, untimed),
            () -> unmeasured(page, List.copyOf(untimed.values())));
    new CensusNotes(evaluation).addTo(page);
    page.sources();
    page.add(new Block.Paragraph("key", Prose.of(WORDS)));
    return page.build("census", Prose.of("Where the time goes"));
  }

  private void unmeasured(Section.Builder page, List<SeamState> seams) {
    page.paragraph(
        Prose.of(
            "{} These functions match a pattern or were named, and none has been timed.{}",
            Prose.label(Claim.Label.HYPOTHESIS),
            more(seams)));
    page.add(Block.Table.of(HEADER, untimedRows(seams).map(Row::cells)));
  }

  private void measured(Section.Builder page, Census census, Map<String, SeamState> untimed) {
    List<Row> rows = new ArrayList<>();
    census
        .stages()
        .forEach(
            stage -> rows.add(row(census, stage, requireNonNull(untimed.remove(stage.seam())))));
    for (Census.HotSpot spot : census.others()) {
      String id = spot.asSeam().id();
      Optional<SeamState> known =
          Optional.ofNullable(untimed.get(id)).filter(state -> state.number() == 0);
      known.ifPresent(state -> untimed.remove(id));
      rows.add(row(spot, known));
    }
    List<SeamState> listed =
        untimed.values().stream()
            .filter(state -> state.number() > 0 || state.screenedOut().isPresent())
            .toList();
    long idle =
        untimed.values().stream()
            .filter(
                state ->
                    !listed.contains(state) && !census.unobserved().containsKey(state.seam().id()))
            .count();
    if (!rows.isEmpty() && census.survey() == null) {
      page.add(
          BarPlot.of(
              "Share of the workload's time", List.of(), 1, rows.stream().map(Row::bar).toList()));
    }
    page.caption(
        "A seam's row gives one call, and the peak of the process during it. Its share includes"
            + " the seams that it calls, so shares can overlap.{}{}",
        idle == 0
            ? ""
            : " Not called, or not chosen by the profile: "
                + Figures.count(idle, "other candidate")
                + ".",
        more(listed));
    Optional<Measurement> whole = Optional.of(census.whole());
    List<Prose> first =
        List.of(
            Prose.DASH,
            Prose.of("Whole workload"),
            Cells.time(whole),
            Cells.memory(whole),
            Prose.of("start-up included{}", window(evaluation).within("; stopped after {}")));
    page.add(
        Block.Table.of(
            HEADER,
            Stream.concat(
                Stream.of(first),
                Stream.concat(rows.stream(), untimedRows(listed)).map(Row::cells))));
    Optional.ofNullable(census.survey()).ifPresent(survey -> new CallTreeView(survey).addTo(page));
  }

  private Row row(Census census, Census.Stage stage, SeamState state) {
    Figure share = share(census, stage);
    Prose status =
        Prose.of(
            "{} of the workload in {} call{}{}{}; {}",
            share,
            Figure.Source.journal(stage.seam()).count("/calls", stage.calls()),
            stage.calls() == 1 ? "" : "s",
            stage.untimed() == null ? "" : " (which leaves out some work: " + stage.untimed() + ")",
            deviceShare(census, stage).within(", and {} of the device allocators' peak"),
            standing(state, "not yet decided"));
    return row(
        state,
        state.number() > 0 ? RouteTable.today(evaluation, state) : Optional.of(stage.perCall()),
        Optional.of(share),
        status);
  }

  private static Prose deviceShare(Census census, Census.Stage stage) {
    return Cells.of(
        Optional.ofNullable(stage.deviceRiseBytes())
            .filter(rise -> rise > 0)
            .map(
                rise ->
                    Figure.Source.of(stage.perCall())
                        .memory("/census/device_rise_bytes", (double) rise))
            .flatMap(rise -> Figure.device(census.whole(), Gauge.ALLOCATORS).map(rise::shareOf)),
        Prose.EMPTY);
  }

  private static Row row(Census.HotSpot spot, Optional<SeamState> known) {
    Optional<Figure> memory =
        Optional.ofNullable(spot.memoryShare())
            .map(part -> Figure.Source.journal(spot.symbol()).share("/memory_share", part));
    Prose status =
        Prose.of(
            "all its time, by sampling: {} of the workload's time{}; {}",
            share(spot),
            Cells.of(memory, Prose.EMPTY).within(" and {} of its peak"),
            known
                .map(state -> standing(state, "outside the approved scope"))
                .orElse(
                    spot.inTarget()
                        ? "not chosen"
                        : isCode(spot.symbol()) ? "not in the target's source" : "no seam"));
    return new Row(
        "—",
        name(spot),
        Prose.code(spot.path() + (spot.line() > 0 ? ":" + spot.line() : ""))
            .onlyIf(isCode(spot.symbol())),
        Optional.of(spot.cost()),
        Optional.of(share(spot)),
        status);
  }

  private static Row row(
      SeamState state, Optional<Measurement> cost, Optional<Figure> share, Prose status) {
    return new Row(
        state.number() > 0 ? state.label() : "—",
        Prose.code(state.seam().symbol()),
        Prose.code(state.seam().location()),
        cost,
        share,
        status);
  }

  /** A numbered seam always has its row. */
  private Stream<Row> untimedRows(List<SeamState> seams) {
    return Stream.concat(
            seams.stream()
                .filter(state -> state.number() > 0)
                .sorted(Comparator.comparingInt(SeamState::number)),
            seams.stream().filter(state -> state.number() == 0).limit(MOST_UNMEASURED_ROWS))
        .map(
            state ->
                row(
                    state,
                    state.number() > 0 ? RouteTable.today(evaluation, state) : Optional.empty(),
                    Optional.empty(),
                    Prose.of("{}", standing(state, "hypothesis"))));
  }

  private static String standing(SeamState state, String undecided) {
    if (state.number() > 0) {
      return state
          .removal()
          .map(removal -> "aborted — " + removal.title())
          .orElse("see " + state.label());
    }
    return state
        .removal()
        .map(removal -> "screened out — " + removal.title() + ": " + removal.fact())
        .orElse(undecided);
  }

  private static String more(List<SeamState> seams) {
    long hidden =
        seams.stream().filter(state -> state.number() == 0).count() - MOST_UNMEASURED_ROWS;
    return hidden > 0 ? " The journal lists " + hidden + " more that were not timed." : "";
  }
}
