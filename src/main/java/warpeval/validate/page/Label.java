package warpeval.validate.page;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The labels that introduce a report's fields. */
public enum Label {
  SCHEMA("Report schema"),
  COMMIT("Commit"),
  DATE("Date"),
  STATUS("Status"),
  AUTHORIZATION("Authorization"),
  STATE("Evaluation state"),
  CAUSE("Cause"),
  WORKLOAD("Workload"),
  ORACLE("Oracle"),
  TOLERANCES("Tolerances fixed before observing candidate output"),
  SUITE("Suite proven able to fail"),
  BOTH_SIDES("Both sides"),
  PROVENANCE("Workload provenance"),
  STATE_VARIABLE("State variable"),
  UNMEASURED_ROUTE("Unmeasured route"),
  HOST("Host and budget"),
  NUMERICS("Numerics"),
  UNTESTED("Untested"),
  DISCARDED("Measurements discarded, and why");

  private final String words;
  private final Pattern pattern;

  Label(String words) {
    this.words = words;
    this.pattern =
        Pattern.compile(
            "(?i)(" + words.replace(" ", "\\s+") + "s?)(\\h*[:.]|\\h+" + Text.DASH + "\\s)?");
  }

  /** Where a label stands in a text, its punctuation included. */
  record Position(Label label, int start, int end) {}

  /** A label is bold, or it opens a line and ends in punctuation. */
  Stream<Position> positionsIn(Text text) {
    String plain = text.plain();
    return pattern
        .matcher(plain)
        .results()
        .filter(
            found -> {
              boolean punctuated = found.group(2) != null;
              boolean opensLine =
                  found.start() == 0
                      || (plain.charAt(found.start() - 1) == '\n' && found.group().endsWith(":"));
              return (opensLine && punctuated)
                  || text.marked(Text.Style.STRONG)
                      .filter(bold -> bold.start() == found.start())
                      .anyMatch(bold -> punctuated || bold.end() == found.end(1));
            })
        .map(found -> new Position(this, found.start(), found.end()));
  }

  @Override
  public String toString() {
    return words;
  }
}
