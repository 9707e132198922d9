package warpeval.evidence.python;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.Lines;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;

/** The tables that {@code pstats} and {@code python -m cProfile} print. */
public final class PstatsTextImporter implements Importer {
  private static final Pattern TOTALS =
      Pattern.compile(
          "(?i)(?<![\\d.,])([\\d.,]{1,30})\\h+function calls(?:\\h+\\(([\\d.,]{1,30}) primitive"
              + " calls\\))?\\h+in\\h+([\\d.,]{1,30})\\h+(?:CPU )?seconds");
  private static final Pattern HEADER =
      Pattern.compile("(?i)\\bncalls\\h+tottime\\h+percall\\h+cumtime\\h+percall\\b");

  /** pstats leaves a percall blank where it would divide by zero. */
  private static final Pattern ROW =
      Pattern.compile("\\h*+([\\d.,]++)(?:/([\\d.,]++))?\\h++((?:[\\d.,]++\\h++){2,4}+)(.+)");

  private static final Pattern REDUCED = Pattern.compile("(?i)List reduced from (\\d{1,12})");

  @Override
  public String format() {
    return "pstats";
  }

  @Override
  public String title() {
    return "pstats text";
  }

  @Override
  public boolean recognises(Input input) {
    return HEADER.matcher(input.opening()).find() || TOTALS.matcher(input.opening()).find();
  }

  @Override
  public void read(Input input, Draft draft) {
    var reader = new Tables(input, draft);
    Lines.each(input, reader::line);
    CallTable.Row listed = reader.table.sum();
    CallTable.Row whole = reader.whole;
    if (whole == null) {
      throw input.error(
          "lacks the line \"N function calls in T seconds\", which gives the total. Save all that"
              + " pstats prints.");
    }
    if (listed.calls() < whole.calls()) {
      draft.run.listsEverySpan = false;
      if (reader.reducedFrom == null) {
        input.markCutOff();
      } else {
        draft.partial("it lists only some of the " + reader.reducedFrom + " functions");
      }
    }
    reader.table.describe(draft, whole, "pstats");
    draft.gap("Times are printed to the millisecond, so a row of 0.000 s is not free.");
  }

  private static final class Tables {
    /** pstats prints three decimals, so the last mark of a time is never a thousands separator. */
    private static final Pattern NOT_THE_DECIMAL_MARK = Pattern.compile("[.,](?=.*[.,])");

    private final Draft draft;
    private final CallTable table;
    private CallTable.@Nullable Row whole;
    private @Nullable String reducedFrom;
    private boolean inTable;

    Tables(Input input, Draft draft) {
      this.draft = draft;
      table = new CallTable(input);
    }

    void line(String text, Lines lines) {
      String line = InputLimits.name(text).replace('\u00A0', ' ').stripTrailing();
      Matcher totals = TOTALS.matcher(line);
      Matcher reduced = REDUCED.matcher(line);
      Matcher row = ROW.matcher(line);
      if (inTable && row.matches()) {
        row(row, lines);
      } else if (totals.find()) {
        totals(totals, lines);
      } else if (reduced.find()) {
        reducedFrom = reduced.group(1);
      } else if (HEADER.matcher(line).find()) {
        inTable = true;
      } else if (line.contains("was called by...") || line.endsWith("called...")) {
        inTable = false;
      } else if (inTable && lines.isUnfinished() && line.matches("\\h*\\d.*")) {
        lines.reject("the row is unfinished.");
      } else if (whole == null) {
        draft.costs.callsItself(line);
      }
    }

    private void totals(Matcher found, Lines lines) {
      var totals =
          new CallTable.Row(
              count(found.group(1), lines),
              count(requireNonNullElse(found.group(2), found.group(1)), lines),
              time(found.group(3), lines),
              0);
      if (whole != null && !whole.equals(totals)) {
        throw lines.error("a second run starts here, with other totals. Give each its own file.");
      }
      whole = totals;
      inTable = false;
    }

    private void row(Matcher found, Lines lines) {
      String[] figures = found.group(3).split("\\h+", -1);
      String name = found.group(4);
      if (lines.isUnfinished() && !name.endsWith(")") && !name.endsWith("}")) {
        lines.reject("the row is unfinished.");
        return;
      }
      boolean hasPercall = figures.length > 3 && count(found.group(1), lines) > 0;
      table.add(
          FunctionName.ofPstats(name),
          new CallTable.Row(
              count(found.group(1), lines),
              count(requireNonNullElse(found.group(2), found.group(1)), lines),
              time(figures[0], lines),
              time(figures[hasPercall ? 2 : 1], lines)));
    }

    private static long count(String text, Lines lines) {
      return Numbers.round(Numbers.like(Stream.of(), false).parse(text, true, lines::error));
    }

    private static long time(String text, Lines lines) {
      String plain = NOT_THE_DECIMAL_MARK.matcher(text).replaceAll("").replace(',', '.');
      return Numbers.round(
          Numbers.like(Stream.of(), false).parse(plain, false, lines::error).movePointRight(9));
    }
  }
}
