package warpeval.evidence.nsight;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Delimited;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.LongRows;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Tally;

/** The rows of one report. */
final class StatsTable {
  /** Rows are held back until this many can show which mark is the decimal one. */
  private static final int SAMPLE_ROWS = 200;

  final List<Tally.Entry> rows = new ArrayList<>();

  /** Of the trace report: kernels and other work by name, and the intervals of each device. */
  final Tally kernels;

  final Tally copies;
  final Map<String, LongRows> busy = new TreeMap<>();

  /** Unknown as soon as one copy has no size. */
  @Nullable Long copiedBytes = 0L;

  private final Input input;
  private final Columns columns;
  private final boolean semicolons;
  private final List<Row> held = new ArrayList<>();
  private @Nullable Numbers numbers;
  private double percents;
  private double leastTotal;
  private double leastTotalIfTruncated;
  private boolean hasTenths;

  private record Row(long line, List<String> cells) {
    String at(int position) {
      return position >= 0 && position < cells.size() ? cells.get(position) : "";
    }
  }

  StatsTable(Input input, Columns columns, boolean semicolons) {
    this.input = input;
    this.columns = columns;
    this.semicolons = semicolons;
    kernels = new Tally(input);
    copies = new Tally(input);
  }

  Columns columns() {
    return columns;
  }

  /** False if the cells are no row of this table. */
  boolean add(List<String> cells, long line) {
    var row = new Row(line, cells);
    if (isSpreadsheetTotal(row)) {
      return true;
    }
    if (!Numbers.isNumber(row.at(columns.position(columns.amount())))
        || row.at(columns.name()).isEmpty()) {
      return false;
    }
    input.keep(numbers == null ? 2L * cells.toString().length() : 0);
    held.add(row);
    if (numbers != null || held.size() == SAMPLE_ROWS) {
      flush();
    }
    return true;
  }

  void flush() {
    Numbers style =
        numbers != null
            ? numbers
            : Numbers.like(held.stream().flatMap(row -> row.cells.stream()), semicolons);
    numbers = style;
    for (Row row : held) {
      if (columns.count() < 0) {
        addWork(row, style);
      } else {
        addSummary(row, style);
      }
    }
    held.clear();
  }

  /** Each row's percent says how large the whole report is, which shows that rows are missing. */
  boolean lacksRows() {
    return Tally.sum(rows, Tally.Entry::total) < (hasTenths ? leastTotal : leastTotalIfTruncated);
  }

  boolean holdsSeveralRuns() {
    return percents > 150 + 0.05 * rows.size();
  }

  /** A kernel or a range may be called "total" too, but then nsys fills in every cell. */
  private static boolean isSpreadsheetTotal(Row row) {
    return row.cells.contains("")
        && row.cells.stream().anyMatch(Delimited::saysTotal)
        && row.cells.stream().filter(cell -> !cell.isEmpty() && !Numbers.isNumber(cell)).count()
            == 1;
  }

  private void addSummary(Row row, Numbers style) {
    long total = amount(row, columns.amount(), style);
    long count = Numbers.round(parse(row, row.at(columns.count()), true, style));
    rows.add(
        new Tally.Entry(input.keepStage(InputLimits.name(row.at(columns.name()))), count, total));
    String percent = row.at(columns.position("time")).replace("%", "");
    if (Numbers.isNumber(percent)) {
      double share = parse(row, percent, false, style).doubleValue();
      percents += share;
      hasTenths |= share != Math.rint(share);
      leastTotal = Math.max(leastTotal, total * 100.0 / (share + 0.1));
      leastTotalIfTruncated = Math.max(leastTotalIfTruncated, total * 100.0 / (share + 1));
    }
  }

  private void addWork(Row row, Numbers style) {
    long start = amount(row, "start", style);
    long duration = amount(row, "duration", style);
    String name = InputLimits.name(row.at(columns.name()));
    boolean isKernel =
        columns.position("grdx") < 0
            ? !name.startsWith("[")
            : !Numbers.isAbsent(row.at(columns.position("grdx")));
    (isKernel ? kernels : copies).add(name, 1, duration);
    if (!isKernel) {
      boolean sized = !Numbers.isAbsent(row.at(columns.position("bytes")));
      copiedBytes =
          copiedBytes == null || !sized
              ? null
              : (Long) Math.addExact(copiedBytes, amount(row, "bytes", style));
    }
    busy.computeIfAbsent(
            InputLimits.brief(row.at(columns.position("device"))),
            device -> {
              input.keep(device);
              return new LongRows(input, 2);
            })
        .add(start, Math.addExact(start, duration));
  }

  private long amount(Row row, String key, Numbers style) {
    long scale =
        columns
            .scale(key)
            .orElseThrow(
                () ->
                    input.errorAt(
                        row.line,
                        "the unit of the " + key + " column is not known. Export it in ns or MB."));
    BigDecimal value = parse(row, row.at(columns.position(key)), scale == 1, style);
    return Numbers.round(value.multiply(BigDecimal.valueOf(scale)));
  }

  private BigDecimal parse(Row row, String cell, boolean whole, Numbers style) {
    return style.parse(cell, whole, problem -> input.errorAt(row.line, problem));
  }
}
