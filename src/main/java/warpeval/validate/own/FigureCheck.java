package warpeval.validate.own;

import java.util.List;
import warpeval.validate.common.Findings;
import warpeval.validate.read.Code;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.ReportJson;
import warpeval.validate.read.TiedFigure;

/** Each figure of {@code report.json} is what its records give, and each ratio is of one host. */
public record FigureCheck(ReportJson reportJson, Findings findings) {
  private static final Code CONTENTION_UNMARKED = Code.error("contention-unmarked");

  public void run() {
    reportJson.figures().forEach(this::inspect);
  }

  private void inspect(TiedFigure figure) {
    if (figure.recorded().isEmpty()) {
      // One that follows from a lost figure needs no finding of its own.
      if (figure.of().stream().allMatch(each -> each.recorded().isPresent())) {
        add(
            figure,
            Code.RECORD_MISSING,
            "`%s` cannot be had from %s. Restore the record, or run `warp-eval report`."
                .formatted(figure.text(), figure.origin()));
      }
    } else if (!figure.due().equals(figure.text())) {
      add(
          figure,
          figure.mismatch(),
          "`%s` is wrong. By %s it is `%s`."
              .formatted(figure.text(), figure.origin(), figure.due()));
    } else if (!figure.holdsItsValue()) {
      add(
          figure,
          figure.mismatch(),
          "The value %s is wrong. By %s it is %s."
              .formatted(figure.value(), figure.origin(), figure.recorded().get()));
    }
    if (figure.isContended() && !figure.marked()) {
      add(
          figure,
          CONTENTION_UNMARKED,
          "`%s` rests on %s, which was taken on a GPU that others used. Run `warp-eval report`."
              .formatted(figure.text(), figure.origin()));
    }
    // A ceiling's share is of two ratios, each of which has its own host.
    List<RawRecord> sides = figure.of().stream().flatMap(each -> each.record().stream()).toList();
    if (sides.size() == 2) {
      sides
          .get(0)
          .apartFrom(sides.get(1))
          .ifPresent(
              why ->
                  add(
                      figure,
                      Code.RATIO_UNFOUNDED,
                      "`%s` has no basis: %s.".formatted(figure.text(), why)));
    }
  }

  private void add(TiedFigure figure, Code code, String message) {
    findings.addIn(ReportJson.FILE, code, figure.line(), "%s", message);
  }
}
