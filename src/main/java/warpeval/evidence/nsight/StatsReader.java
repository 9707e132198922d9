package warpeval.evidence.nsight;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Delimited;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.Lines;
import warpeval.evidence.input.Numbers;

/** Finds the tables among the banners of one file, whether they are CSV or aligned text. */
final class StatsReader {
  private static final Pattern BANNER =
      Pattern.compile(
          "(?i)[\\s\"]*+(Processing \\[|Generating SQLite|NOTICE:|SKIPPED:|\\*\\* |Using |Exporting"
              + " |Running \\[)");
  private static final Pattern NAMED_REPORT = Pattern.compile("(\\w++)(?:\\.py\\b|\\):)");
  private static final Pattern RULE = Pattern.compile("[-+=|:\\s]*+");
  private static final Pattern DASHES = Pattern.compile("-+");
  private static final Pattern API_CALL = Pattern.compile("cu(da|[A-Z]|blas|dnn).*");

  private final Input input;
  private final NsightStats stats;
  private String announced = "";

  private @Nullable StatsTable table;
  private @Nullable Delimited delimited;
  private List<String> header = List.of();
  private List<Integer> starts = List.of();
  private boolean afterBlank;

  private StatsReader(Input input, NsightStats stats) {
    this.input = input;
    this.stats = stats;
  }

  static void read(Input input, NsightStats stats) {
    var reader = new StatsReader(input, stats);
    Lines.each(input, reader::line);
    reader.endTable();
  }

  static boolean isHeaderOrBanner(String line) {
    return delimitedHeader(line).isPresent()
        || alignedHeader(line).isPresent()
        || line.matches("(?i)Processing \\[.{0,999}\\.sqlite\\] with .*");
  }

  private static Optional<Delimited> delimitedHeader(String line) {
    return mayBeHeader(line)
        ? Delimited.header(line, cells -> new Columns(cells).report().isPresent())
        : Optional.empty();
  }

  private static Optional<List<String>> alignedHeader(String line) {
    return Optional.of(line)
        .filter(StatsReader::mayBeHeader)
        .map(text -> List.of(text.strip().split("\\h{2,}", -1)))
        .filter(cells -> new Columns(cells).report().isPresent());
  }

  private static boolean mayBeHeader(String line) {
    String lower = line.length() > 2000 ? "" : line.toLowerCase(Locale.ROOT);
    return lower.contains("total") || lower.contains("duration");
  }

  private void line(String line, Lines lines) throws IOException {
    Optional<Delimited> csv = delimitedHeader(line);
    Optional<List<String>> found = csv.map(Delimited::header).or(() -> alignedHeader(line));
    if (found.isPresent()) {
      // A spreadsheet may repeat the header on each page.
      if (table == null || afterBlank || !found.get().equals(header)) {
        startTable(found.get(), csv.orElse(null));
      }
    } else if (BANNER.matcher(line).lookingAt()) {
      banner(InputLimits.name(line));
    } else if (RULE.matcher(line).matches() && line.contains("--")) {
      starts =
          line.length() > 10_000
              ? List.of()
              : DASHES.matcher(line).results().map(MatchResult::start).toList();
    } else if (table != null) {
      row(table, line, lines);
      return;
    } else if (stats.tables.isEmpty() && !line.contains("/") && !line.contains(".nsys")) {
      stats.titles.add(input.keep(InputLimits.name(line)));
    }
    afterBlank = false;
  }

  private void startTable(List<String> cells, @Nullable Delimited csv) {
    endTable();
    header = cells;
    delimited = csv;
    starts = List.of();
    input.keep(2000);
    table = new StatsTable(input, new Columns(cells), csv != null && csv.separator() == ';');
  }

  private void banner(String line) {
    endTable();
    Matcher named = NAMED_REPORT.matcher(line);
    if (line.toUpperCase(Locale.ROOT).contains("SKIPPED:")) {
      stats.skipped.add(input.keep(announced.isEmpty() ? "a report" : announced));
    } else if (named.find()) {
      announced = InputLimits.brief(named.group(1));
      stats.announced.add(input.keep(announced));
    }
  }

  private void row(StatsTable open, String line, Lines lines) throws IOException {
    List<String> cells = delimited == null ? aligned(line) : delimited.row(line, lines);
    if (cells.stream().allMatch(String::isEmpty) || line.startsWith("# ")) {
      afterBlank = true;
      return;
    }
    if (!open.add(cells, lines.number())) {
      if (cells.stream().anyMatch(Numbers::isNumber) && (!afterBlank || delimited != null)) {
        lines.reject("the row has no name, or its total is not a number. Export the report again.");
      } else if (delimited == null) {
        endTable();
      }
    }
    afterBlank = false;
  }

  /** Only the last cell of a summary holds spaces; the trace report needs the rule's extents. */
  private List<String> aligned(String line) {
    if (table != null && table.columns().count() >= 0) {
      return List.of(line.strip().split("\\h+", header.size()));
    }
    List<String> cells = new ArrayList<>();
    for (int at = 0; at < starts.size() && starts.get(at) < line.length(); at++) {
      int end =
          at + 1 < starts.size() ? Math.min(starts.get(at + 1), line.length()) : line.length();
      cells.add(line.substring(starts.get(at), end).strip());
    }
    return cells;
  }

  private void endTable() {
    StatsTable done = table;
    table = null;
    if (done == null) {
      return;
    }
    done.flush();
    StatsReport report = done.columns().report().orElseThrow();
    Optional<StatsReport> named =
        StatsReport.mentionedIn(announced.isEmpty() ? input.name() : announced);
    if (report == StatsReport.API) {
      boolean cuda = done.rows.stream().anyMatch(row -> API_CALL.matcher(row.name()).matches());
      report =
          named
              .filter(each -> each == StatsReport.API || each == StatsReport.OS)
              .orElse(cuda ? StatsReport.API : StatsReport.OS);
    }
    if (announced.isEmpty() || named.isPresent()) {
      stats.add(report, done, input);
    }
    announced = "";
  }
}
