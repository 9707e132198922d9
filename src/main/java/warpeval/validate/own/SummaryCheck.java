package warpeval.validate.own;

import warpeval.validate.common.Findings;
import warpeval.validate.common.StateLine;
import warpeval.validate.common.Word;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.Results;

/** A time in the skill's summary names no record, and may be a target: a doubt, never an error. */
public record SummaryCheck(ParsedReport report, Results results, Findings findings) {
  private static final Code SUMMARY_UNCHECKED = Code.warning("summary-unchecked");

  public void run() {
    int from = StateLine.of(report).map(StateLine::line).orElse(Integer.MAX_VALUE);
    report
        .opening()
        .texts()
        .forEach(
            text ->
                Word.in(text.prose())
                    .filter(word -> text.lineAt(word.start()) > from)
                    .forEach(word -> inspect(word.text(), text.lineAt(word.start()))));
  }

  private void inspect(String word, int line) {
    CellGrammar.time(Text.unstyled(line, word))
        .filter(
            time ->
                results.records().stream()
                    .noneMatch(record -> record.seconds().filter(time::shows).isPresent()))
        .ifPresent(
            time ->
                findings.add(
                    SUMMARY_UNCHECKED,
                    line,
                    "%s is in no record. If it was measured, write the recorded figure.",
                    word));
  }
}
