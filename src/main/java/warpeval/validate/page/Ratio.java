package warpeval.validate.page;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a ratio cell says. */
public sealed interface Ratio {
  /** A smaller factor is no difference. */
  double THRESHOLD = 1.5;

  /** Within binary rounding of the threshold, a report may call a factor either. */
  static boolean counts(double factor) {
    return factor >= THRESHOLD * (1 - 1e-9);
  }

  /** A dash, or missing evidence. */
  record None() implements Ratio {}

  record Same() implements Ratio {}

  /** {@code lower} says that the route takes less than the baseline. */
  record Factor(PrintedNumber figure, boolean lower) implements Ratio {}

  /** The words for the two directions. */
  enum Scale {
    TIME("faster", "slower"),
    MEMORY("less", "more");

    private final String lower;
    private final String higher;
    private final Pattern factor;

    Scale(String lower, String higher) {
      this.lower = lower;
      this.higher = higher;
      this.factor =
          Pattern.compile(
              "(?i)(%s) ?[×x] ?(%s|%s)(?: (?:host|device|memory)){0,2}%s"
                  .formatted(PrintedNumber.NUMBER, lower, higher, CellGrammar.REMARK));
    }

    /** Empty if the cell is no ratio on this scale. */
    public Optional<Ratio> read(Text cell) {
      String words = cell.words();
      if (words.matches(Text.DASH + CellGrammar.REMARK) || CellGrammar.isMissing(cell)) {
        return Optional.of(new None());
      }
      if (words.matches("(?i)same" + CellGrammar.REMARK)) {
        return Optional.of(new Same());
      }
      Matcher found = factor.matcher(words);
      if (!found.matches()) {
        return Optional.empty();
      }
      var figure = new PrintedNumber(PrintedNumber.number(found.group(1)), "×", 1);
      return Optional.of(new Factor(figure, found.group(2).equalsIgnoreCase(lower)));
    }

    /** The cell that two values call for. */
    public String write(double baseline, double route) {
      double factor = factor(baseline, route);
      return !counts(factor)
          ? "same"
          : PrintedNumber.twoDigits(factor) + "× " + (route < baseline ? lower : higher);
    }

    public String forms() {
      return "`N× %s`, `N× %s`, `same` or `—`".formatted(lower, higher);
    }
  }

  default boolean holdsFor(double baseline, double route) {
    double factor = factor(baseline, route);
    if (this instanceof Factor stated) {
      return counts(factor)
          && stated.lower() == (route < baseline)
          && stated.figure().shows(factor);
    }
    return this instanceof Same && factor < THRESHOLD;
  }

  private static double factor(double baseline, double route) {
    return Math.max(baseline / route, route / baseline);
  }
}
