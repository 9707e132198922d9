package warpeval.report.sections;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.measured.Survey;
import warpeval.report.document.BarPlot;
import warpeval.report.document.Block;
import warpeval.report.document.Figure;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** The first run's call tree. In the drawing, each bar lies under its caller's. */
record CallTreeView(Survey survey) {
  void addTo(Section.Builder page) {
    List<BarPlot.Row> rows = new ArrayList<>();
    List<Double> starts = new ArrayList<>(List.of(0.0));
    for (Survey.Call call : survey.calls()) {
      Figure share =
          new Figure.Source(survey.file(), Survey.CASE, false)
              .share("/calls/" + rows.size() + "/time_share", call.timeShare());
      double start = starts.get(call.depth());
      starts.subList(call.depth(), starts.size()).clear();
      starts.addAll(List.of(start + call.timeShare(), start));
      rows.add(
          new BarPlot.Row(label(call), Prose.of("{}", share), List.of(call.timeShare()), start));
    }
    if (!rows.isEmpty()) {
      page.add(
          BarPlot.of("Who calls what, with each call's share of the time", List.of(), 1, rows));
      page.caption(
          "The call tree of the first run, which was sampled. A share includes the calls under it,"
              + " and small branches are left out.");
      page.add(
          Block.Table.of(
              "Call | Share", rows.stream().map(row -> List.of(row.label(), row.value()))));
    }
  }

  private static Prose label(Survey.Call call) {
    Prose name =
        call.inTarget() && call.line() == 0
            ? Prose.code(call.path())
            : call.inTarget() || call.line() == 0
                ? CensusSection.name(call.symbol())
                : Prose.code(call.path() + "." + call.symbol());
    return Prose.of("{}{}", call.depth() == 0 ? "" : "│ ".repeat(call.depth() - 1) + "└ ", name);
  }
}
