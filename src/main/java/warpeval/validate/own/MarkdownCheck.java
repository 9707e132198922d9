package warpeval.validate.own;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.Edit;
import warpeval.validate.common.Findings;
import warpeval.validate.common.StateLine;
import warpeval.validate.common.Word;
import warpeval.validate.read.Code;
import warpeval.validate.read.Limits;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.ReportJson;
import warpeval.validate.read.TiedFigure;

/** The Markdown says what {@code report.json} says, word for word where it counts. */
public record MarkdownCheck(
    ParsedReport report, ReportJson reportJson, Limits limits, Findings findings) {
  private static final Code FIGURE_UNTIED = Code.error("figure-untied");
  private static final Code TEXT_EDITED = Code.warning("text-edited");

  /** High, since each word is held in memory. */
  private static final int STEPS_OF_A_WORD = 600;

  /** A change to one of these changes a fact. Other words are only wording. */
  private static final Pattern DECISIVE =
      Pattern.compile(
          ".*\\d.*|pass(ed)?|fail(ed)?|(in)?complete|aborted|overlap|faster|slower|memory");

  /** A word of report.json, and the figure that it prints, if any. */
  private record Due(Word word, boolean decisive, Optional<TiedFigure> figure) {}

  private record Found(Word word, int line) {}

  public void run() {
    List<Due> due = reportJson.passages().flatMap(this::words).toList();
    List<Found> found =
        report
            .texts()
            .flatMap(
                text ->
                    Word.in(text.plain()).map(word -> new Found(word, text.lineAt(word.start()))))
            .toList();
    Set<Integer> judged = new HashSet<>();
    for (Edit edit :
        Word.edits(due.stream().map(Due::word), found.stream().map(Found::word), limits)) {
      int line =
          found.isEmpty() ? 1 : found.get(Math.min(edit.getBeginB(), found.size() - 1)).line();
      judge(
          due.subList(edit.getBeginA(), edit.getEndA()),
          found.subList(edit.getBeginB(), edit.getEndB()),
          line,
          judged);
    }
    findings.settleFigures(judged);
    StateLine.of(report)
        .ifPresent(state -> agrees("state", state.state().name().toLowerCase(Locale.ROOT)));
    report.commit().ifPresent(commit -> agrees("commit", commit));
  }

  private Stream<Due> words(JsonNode passage) {
    var text = new StringBuilder();
    var spans = new TreeMap<Integer, JsonNode>();
    for (JsonNode span : passage) {
      spans.put(text.length(), span);
      text.append(
          reportJson
              .figure(span)
              .map(TiedFigure::due)
              .orElse(span.path("text").asText(span.asText())));
    }
    limits.spendOnText(text.length());
    return Word.in(text.toString())
        .map(
            word -> {
              limits.spend(STEPS_OF_A_WORD);
              JsonNode span = spans.floorEntry(word.start()).getValue();
              boolean marked = span.isObject() && !span.path("kind").asText().equals("strong");
              return new Due(
                  word, marked || DECISIVE.matcher(word.text()).matches(), reportJson.figure(span));
            });
  }

  private void judge(List<Due> due, List<Found> found, int line, Set<Integer> judged) {
    Optional<Due> lost =
        due.stream()
            .filter(each -> each.figure().isPresent())
            .findFirst()
            .or(() -> due.stream().filter(Due::decisive).findFirst());
    Optional<Found> added = found.stream().filter(each -> each.word().quantity()).findFirst();
    if (due.size() == found.size() && due.size() > 1 && lost.isPresent()) {
      for (int at = 0; at < due.size(); at++) {
        judge(due.subList(at, at + 1), found.subList(at, at + 1), found.get(at).line(), judged);
      }
    } else if (lost.isPresent()) {
      wrong(lost.get(), added.or(() -> found.stream().findFirst()), line);
      lost.get().figure().ifPresent(figure -> judged.add(line));
    } else if (added.isPresent()) {
      findings.add(
          FIGURE_UNTIED,
          added.get().line(),
          "`%s` is tied to no record. Remove it, or run `warp-eval report`.",
          added.get().word().text());
    } else {
      findings.add(
          TEXT_EDITED,
          line,
          "The wording here differs from report.json and the HTML, and was not checked. `warp-eval"
              + " report` restores it.");
    }
  }

  private void wrong(Due due, Optional<Found> found, int line) {
    findings.add(
        due.figure().map(TiedFigure::mismatch).orElse(Code.FIGURE_MISMATCH),
        found.map(Found::line).orElse(line),
        "%s. Write `%s`, as given by %s.",
        found
            .map(each -> "`" + each.word().text() + "` is wrong")
            .orElse("Something is left out here"),
        due.word().text(),
        due.figure().map(TiedFigure::origin).orElse(ReportJson.FILE));
  }

  private void agrees(String field, String written) {
    String stored = reportJson.json().path(field).asText();
    if (!stored.equals(written)) {
      findings.addIn(
          ReportJson.FILE,
          Code.FIGURE_MISMATCH,
          1,
          "The %s is `%s` here and `%s` in the Markdown. Run `warp-eval report`.",
          field,
          stored,
          written);
    }
  }
}
