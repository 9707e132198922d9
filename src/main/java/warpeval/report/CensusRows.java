package warpeval.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import warpeval.protocol.Census;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Figures;
import warpeval.protocol.Measurement;
import warpeval.protocol.Removal;
import warpeval.protocol.SeamWork;

/** The table of where the time goes. */
final class CensusRows {
  private static final int MOST_UNMEASURED_ROWS = 20;

  private CensusRows() {}

  static Report.CensusTable table(Evaluation evaluation) {
    return evaluation
        .census()
        .map(census -> measured(evaluation, census))
        .orElseGet(
            () ->
                new Report.CensusTable(
                    ReportDirectory.JOURNAL,
                    "Hypothesis: these functions match a pattern or were named, and none has been"
                        + " timed."
                        + more(evaluation.seams().size()),
                    evaluation.seams().stream()
                        .limit(MOST_UNMEASURED_ROWS)
                        .map(CensusRows::unmeasured)
                        .toList()));
  }

  private static Report.CensusTable measured(Evaluation evaluation, Census census) {
    Optional<Measurement> whole = Optional.of(census.whole());
    List<Report.CensusRow> rows = new ArrayList<>();
    rows.add(
        new Report.CensusRow(
            "—",
            "Whole workload",
            null,
            Cell.time(whole),
            Cell.memory(whole),
            "one run, start-up included"));
    Map<String, SeamWork> seams =
        evaluation.seams().stream()
            .collect(Collectors.toMap(work -> work.seam().id(), work -> work));
    census
        .stages()
        .forEach(stage -> rows.add(row(census, stage, requireNonNull(seams.get(stage.seam())))));
    List<SeamWork> gated =
        evaluation.seams().stream().filter(work -> work.screenedOut().isPresent()).toList();
    gated.stream().limit(MOST_UNMEASURED_ROWS).map(CensusRows::unmeasured).forEach(rows::add);
    long idle =
        evaluation.candidates().stream()
            .filter(
                seam -> census.stage(seam).isEmpty() && !census.unobserved().containsKey(seam.id()))
            .count();
    String intro =
        "Measured: the time of one call, and the peak memory of the process during it. Shares"
            + " include the seams called inside, so they overlap."
            + (idle == 0
                ? ""
                : " Not exercised by the workload: " + Figures.count(idle, "seam") + " in scope.")
            + more(gated.size());
    return new Report.CensusTable(census.whole().file(), intro, rows);
  }

  private static Report.CensusRow row(Census census, Census.Stage stage, SeamWork work) {
    boolean numbered = work.number() > 0;
    Optional<Measurement> figures =
        Optional.of(numbered ? SeamTables.today(census, work) : stage.perCall());
    String share =
        Figures.percent(census.share(stage))
            + " of the workload in "
            + Figures.count(stage.calls(), "call");
    String standing =
        work.removal()
            .map(removal -> numbered ? "aborted — " + removal.title() : screenedOut(removal))
            .orElse(numbered ? "see " + work.label() : "not yet decided");
    return new Report.CensusRow(
        numbered ? work.label() : "—",
        work.seam().symbol(),
        work.seam().location(),
        Cell.time(figures),
        Cell.memory(figures),
        share + "; " + standing);
  }

  private static Report.CensusRow unmeasured(SeamWork work) {
    String status = work.removal().map(CensusRows::screenedOut).orElse("hypothesis");
    return new Report.CensusRow(
        "—",
        work.seam().symbol(),
        work.seam().location(),
        Cell.NOT_MEASURED,
        Cell.NOT_MEASURED,
        status);
  }

  private static String screenedOut(Removal removal) {
    return "screened out — " + removal.title() + ": " + removal.fact();
  }

  private static String more(int rows) {
    return rows > MOST_UNMEASURED_ROWS
        ? " The journal lists " + (rows - MOST_UNMEASURED_ROWS) + " more that were not timed."
        : "";
  }
}
