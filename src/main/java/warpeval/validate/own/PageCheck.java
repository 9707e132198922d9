package warpeval.validate.own;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Hashes;
import warpeval.validate.common.Findings;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.DirectoryReader;
import warpeval.validate.read.ReportJson;
import warpeval.validate.read.TiedFigure;

/** The HTML, and the files that it shows, are those that {@code report.json} was written with. */
public record PageCheck(DirectoryReader directory, ReportJson reportJson, Findings findings) {
  public static final String FILE = "warp-evaluation-report.html";
  private static final Pattern FIGURE = Pattern.compile("<a class=\"figure\"[^<>]*+>([^<]*+)<");

  public void run() {
    JsonNode digests = reportJson.json().path("digests");
    boolean explained = directory.has(FILE) && hasWrongFigures();
    Stream.concat(Stream.of(FILE), digests.propertyStream().map(Map.Entry::getKey))
        .distinct()
        .filter(file -> directory.has(file) && !(explained && file.equals(FILE)))
        .filter(file -> !Hashes.of(directory.text(file)).equals(digests.path(file).asText()))
        .forEach(
            file ->
                findings.addIn(
                    file,
                    Code.FILE_CHANGED,
                    1,
                    "This file is not the one that report.json was written with. Restore it%s.",
                    file.equals(FILE) ? " with `warp-eval report`" : ""));
  }

  private boolean hasWrongFigures() {
    List<TiedFigure> due =
        reportJson
            .passages()
            .flatMap(JsonNode::valueStream)
            .flatMap(span -> reportJson.figure(span).stream())
            .toList();
    String page = directory.text(FILE);
    List<MatchResult> found = FIGURE.matcher(page).results().limit(due.size() + 1L).toList();
    boolean wrong = false;
    int line = 1;
    // With a figure added or lost the rest cannot be paired, and the digest tells of it.
    for (int at = 0; due.size() == found.size() && at < due.size(); at++) {
      TiedFigure figure = due.get(at);
      line += Text.lineBreaks(page, at == 0 ? 0 : found.get(at - 1).end(), found.get(at).end());
      if (!found.get(at).group(1).equals(figure.due())) {
        wrong = true;

        findings.addIn(
            FILE,
            figure.mismatch(),
            line,
            "`%s` is wrong. Write `%s`, as given by %s.",
            found.get(at).group(1),
            figure.due(),
            figure.origin());
      }
    }
    return wrong;
  }
}
