package warpeval.evidence.hand;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Delimited;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.Lines;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Costs;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;

/** The stages of a profile written by hand, as people and spreadsheets save a table. */
public final class HandWrittenTableImporter implements Importer {

  /** Not a spreadsheet's error, such as #REF!, in the first column. */
  private static final Pattern COMMENT = Pattern.compile("\\s*+#(?![A-Z/0]++[!?,;\\t])");

  private record Row(long line, String name, String latency, String peak) {}

  @Override
  public String format() {
    return "hand-written-csv";
  }

  @Override
  public String title() {
    return "a CSV table written by hand (name, latency_ms, peak_memory_mib)";
  }

  @Override
  public boolean recognises(Input input) {
    return input.opening().lines().limit(200).anyMatch(line -> header(line).isPresent());
  }

  @Override
  public void read(Input input, Draft draft) {
    var table = new Table(input, draft.costs);
    Lines.each(input, table::line);
    Numbers numbers =
        Numbers.like(
            table.rows.stream().flatMap(row -> Stream.of(row.latency, row.peak)),
            table.header != null && table.header.separator() == ';');
    var stages = new Stages(input);
    for (Row row : table.rows) {
      Function<String, @Nullable Double> amount =
          cell ->
              Numbers.isAbsent(cell)
                  ? null
                  : numbers.parse(cell, false, why -> input.errorAt(row.line, why)).doubleValue();
      if (Delimited.saysTotal(row.name)) {
        stages.total(amount.apply(row.latency));
      } else {
        stages.add(row.name, amount.apply(row.latency), amount.apply(row.peak));
      }
    }
    stages.describe(draft);
  }

  private static Optional<Delimited> header(String line) {
    return Delimited.header(
        line,
        cells -> {
          List<String> keys = keys(cells);
          return keys.contains("name")
              && (keys.contains(Stages.LATENCY) || keys.contains(Stages.PEAK));
        });
  }

  private static List<String> keys(List<String> cells) {
    List<String> keys = cells.stream().map(Delimited::key).toList();
    return keys.contains("name")
        ? keys
        : keys.stream().map(key -> key.matches("stage(name)?") ? "name" : key).toList();
  }

  private static final class Table {
    private final Input input;
    private final Costs costs;
    private final List<Row> rows = new ArrayList<>();
    private @Nullable Delimited header;
    private List<String> keys = List.of();
    private boolean hasShortRows;

    Table(Input input, Costs costs) {
      this.input = input;
      this.costs = costs;
    }

    void line(String line, Lines lines) throws IOException {
      Optional<Delimited> found = header(line);
      if (found.isPresent()) {
        header = found.get();
        keys = keys(header.header());
        if (Stream.of("name", Stages.LATENCY, Stages.PEAK)
            .anyMatch(key -> keys.indexOf(key) != keys.lastIndexOf(key))) {
          throw lines.error("a column is given twice. Keep one.");
        }
      } else if (header == null || COMMENT.matcher(line).lookingAt()) {
        costs.callsItself(line);
      } else if (!line.isBlank()) {
        row(header.row(line, lines), lines);
      }
    }

    private void row(List<String> cells, Lines lines) {
      UnaryOperator<String> cell =
          key ->
              keys.contains(key) && keys.indexOf(key) < cells.size()
                  ? cells.get(keys.indexOf(key))
                  : "";
      var row =
          new Row(
              lines.number(),
              cell.apply("name"),
              cell.apply(Stages.LATENCY),
              cell.apply(Stages.PEAK));
      boolean isShort = cells.size() < keys.size();
      if (isShort && lines.isUnfinished() && !hasShortRows && !Delimited.saysTotal(row.name)) {
        input.markCutOff();
      } else if (Stream.of(row.latency, row.peak).allMatch(text -> text.matches(":?-*+:?"))) {
        costs.callsItself(row.name);
      } else {
        input.keepStage(row.toString());
        rows.add(row);
        hasShortRows |= isShort;
      }
    }
  }
}
