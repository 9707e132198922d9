package warpeval.validate.read;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.PrintedNumber;
import warpeval.validate.page.Ratio;
import warpeval.validate.page.Text;

/**
 * A figure of {@code report.json}, beside what its records give.
 *
 * @param line in report.json
 * @param origin the records that it rests on, in words
 * @param record the raw record that it was read from, unless it follows from other figures or
 *     stands in the journal
 * @param recorded the true value, if its source was found
 * @param marked whether the report calls it contended
 */
public record TiedFigure(
    int line,
    String kind,
    String text,
    double value,
    String origin,
    Optional<RawRecord> record,
    List<TiedFigure> of,
    Optional<Double> recorded,
    boolean marked) {
  private static final Pattern PRINTED =
      Pattern.compile("(-?" + PrintedNumber.NUMBER + ") ?(\\S*)");
  private static final double ARITHMETIC_SLACK = 1e-9;

  /** What a figure of this kind is, given the values that it follows from. */
  static Optional<Double> derive(String kind, List<TiedFigure> of) {
    List<Double> from = of.stream().flatMap(each -> each.recorded.stream()).toList();
    if (from.size() != of.size() || from.size() != (kind.equals("per_call") ? 1 : 2)) {
      return Optional.empty();
    }
    Optional<Double> derived =
        switch (kind) {
          case "per_call" -> of.get(0).calls().map(calls -> from.get(0) / calls);
          case "ceiling_share" -> Optional.of((1 - 1 / from.get(0)) / (1 - 1 / from.get(1)));
          default -> Optional.of(from.get(0) / from.get(1));
        };
    return derived.filter(Double::isFinite);
  }

  /** A total is recorded under its number of calls. */
  private Optional<Integer> calls() {
    return Pattern.compile("^/timing/totals_s/(\\d{1,6}) ")
        .matcher(origin)
        .results()
        .findFirst()
        .map(found -> Integer.valueOf(found.group(1)));
  }

  /** Whether it rests on a time that was taken on a GPU which others used. */
  public boolean isContended() {
    return (kind.equals("time") && record.filter(RawRecord::isContended).isPresent())
        || of.stream().anyMatch(TiedFigure::marked);
  }

  public boolean holdsItsValue() {
    return recorded
        .filter(truth -> Math.abs(truth - value) <= ARITHMETIC_SLACK * Math.abs(truth))
        .isPresent();
  }

  /** Its text if the records bear that out, or cannot be found; else the text that they give. */
  public String due() {
    return recorded.filter(truth -> !shows(truth)).map(this::written).orElse(text);
  }

  public Code mismatch() {
    return switch (kind) {
      case "time", "per_call" -> Code.TIME_MISMATCH;
      case "memory" -> Code.MEMORY_MISMATCH;
      case "time_ratio", "memory_ratio" -> Code.RATIO_MISMATCH;
      default -> Code.FIGURE_MISMATCH;
    };
  }

  private Ratio.Scale scale() {
    return kind.equals("time_ratio") ? Ratio.Scale.TIME : Ratio.Scale.MEMORY;
  }

  private boolean shows(double truth) {
    if (mismatch().equals(Code.RATIO_MISMATCH)) {
      return scale()
          .read(Text.unstyled(line, text))
          .filter(ratio -> ratio.holdsFor(truth, 1))
          .isPresent();
    }
    Matcher printed = PRINTED.matcher(text);
    if (kind.equals("factor") && truth < Ratio.THRESHOLD && text.equals(roundedDown(truth) + "×")) {
      return true;
    }
    if (kind.equals("count") || (kind.equals("factor") && !Ratio.counts(truth))) {
      return text.replace(",", "").equals(written(truth));
    }
    return printed.matches()
        && new PrintedNumber(PrintedNumber.number(printed.group(1)), "", unit(printed.group(2)))
            .showsTwoDigitsOf(truth)
        && !Double.isNaN(unit(printed.group(2)));
  }

  /** How much one of this unit is, or NaN if a figure of this kind cannot have it. */
  private double unit(String name) {
    return switch (kind) {
      case "time", "per_call" -> CellGrammar.seconds(name);
      case "memory" -> CellGrammar.bytes(name);
      case "share", "ceiling_share" -> name.equals("%") ? 0.01 : Double.NaN;
      default -> name.equals(kind.equals("factor") ? "×" : "") ? 1 : Double.NaN;
    };
  }

  private String written(double truth) {
    return switch (kind) {
      case "time_ratio", "memory_ratio" -> scale().write(truth, 1);
      case "time", "per_call" -> inUnit(truth, truth >= 1 ? "s" : truth >= 1e-3 ? "ms" : "µs");
      case "memory" ->
          inUnit(
              truth,
              truth >= CellGrammar.bytes("GiB")
                  ? "GiB"
                  : truth >= CellGrammar.bytes("MiB") / 10 ? "MiB" : "KiB");
      case "share", "ceiling_share" -> inUnit(truth, "%");
      case "factor" ->
          (Ratio.counts(truth) ? PrintedNumber.twoDigits(truth) : roundedDown(truth)) + "×";
      case "count" -> String.valueOf(Math.round(truth));
      default -> String.format(Locale.ROOT, "%.1e", truth);
    };
  }

  private String inUnit(double truth, String name) {
    return PrintedNumber.twoDigits(truth / unit(name)) + " " + name;
  }

  private static String roundedDown(double factor) {
    return BigDecimal.valueOf(factor).setScale(2, RoundingMode.DOWN).toPlainString();
  }
}
