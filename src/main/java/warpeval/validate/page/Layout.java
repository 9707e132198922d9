package warpeval.validate.page;

import static java.util.stream.Collectors.joining;

/** The three tables of the format. */
public enum Layout {
  CENSUS("ID | Operation | Time | Peak mem | Evaluation status"),
  SOLUTIONS("Solution | Time | vs baseline | Peak mem | vs baseline | Evidence"),
  REGIMES(
      "Regime | Baseline | Warp | Time difference | Baseline mem | Warp mem | Memory difference");

  private final String header;

  Layout(String header) {
    this.header = header;
  }

  public boolean fits(ParsedBlock.Table table) {
    return table.header().cells().stream()
        .map(cell -> cell.words().replace(".", ""))
        .collect(joining(" | "))
        .equalsIgnoreCase(header);
  }

  /** Whether the table seems meant to be this one. */
  public boolean resembles(ParsedBlock.Table table) {
    return table.header().label().equalsIgnoreCase(header.substring(0, header.indexOf(' ')));
  }

  @Override
  public String toString() {
    return header;
  }
}
