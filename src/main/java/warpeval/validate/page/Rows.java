package warpeval.validate.page;

import java.util.List;
import java.util.Locale;

/** The rows of the three tables, with their cells by name. */
public final class Rows {
  private Rows() {}

  /** The time and memory that a row gives for one route. */
  public record Cost(Text time, Text memory) {
    public boolean isTimed() {
      return CellGrammar.time(time).isPresent();
    }

    public boolean hasFigures() {
      return isTimed() || !CellGrammar.memory(memory).isEmpty();
    }
  }

  public record Ratios(Text time, Text memory) {}

  /** A row of the census. */
  public record Stage(ParsedBlock.Row row) {
    public String id() {
      return row.label().toUpperCase(Locale.ROOT);
    }

    public boolean isSeam() {
      return id().matches("B\\d+");
    }

    public Cost cost() {
      return new Cost(row.cell(2), row.cell(3));
    }
  }

  /** In the order that rows must keep. */
  public enum Role {
    BASELINE,
    ROUTE,
    WARP
  }

  public record Solution(ParsedBlock.Row row) {
    public Role role() {
      if (row.label().matches("(?i)baseline\\b.*")) {
        return Role.BASELINE;
      }
      return row.label().matches("(?i)warp\\b.*") ? Role.WARP : Role.ROUTE;
    }

    public Cost cost() {
      return new Cost(row.cell(1), row.cell(3));
    }

    public Ratios ratios() {
      return new Ratios(row.cell(2), row.cell(4));
    }

    public Text evidence() {
      return row.cell(5);
    }
  }

  public record Regime(ParsedBlock.Row row) {
    public boolean isCold() {
      return row.label().matches("(?i).*\\b(cold|one.shot)\\b.*");
    }

    public Cost baseline() {
      return new Cost(row.cell(1), row.cell(4));
    }

    public Cost warp() {
      return new Cost(row.cell(2), row.cell(5));
    }

    public Ratios ratios() {
      return new Ratios(row.cell(3), row.cell(6));
    }
  }

  public static List<Stage> stages(ParsedSection census) {
    return census.rows(Layout.CENSUS).stream().map(Stage::new).toList();
  }

  public static List<Solution> solutions(ParsedSection seam) {
    return seam.rows(Layout.SOLUTIONS).stream().map(Solution::new).toList();
  }

  public static List<Solution> solutions(ParsedSection seam, Role role) {
    return solutions(seam).stream().filter(solution -> solution.role() == role).toList();
  }

  public static List<Regime> regimes(ParsedSection seam) {
    return seam.rows(Layout.REGIMES).stream().map(Regime::new).toList();
  }
}
