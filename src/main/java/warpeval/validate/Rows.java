package warpeval.validate;

import java.util.List;
import java.util.Locale;

/** The rows of the three tables, with their cells by name. */
final class Rows {
  private Rows() {}

  /** The time and memory that a row gives for one variant. */
  record Cost(Text time, Text memory) {
    boolean isTimed() {
      return Cells.time(time).isPresent();
    }

    boolean hasFigures() {
      return isTimed() || !Cells.memory(memory).isEmpty();
    }
  }

  record Ratios(Text time, Text memory) {}

  /** A row of the census. */
  record Stage(Block.Row row) {
    String id() {
      return row.label().toUpperCase(Locale.ROOT);
    }

    boolean isSeam() {
      return id().matches("B\\d+");
    }

    Cost cost() {
      return new Cost(row.cell(2), row.cell(3));
    }
  }

  /** In the order that rows must keep. */
  enum Role {
    BASELINE,
    ROUTE,
    WARP
  }

  record Solution(Block.Row row) {
    Role role() {
      if (row.label().matches("(?i)baseline\\b.*")) {
        return Role.BASELINE;
      }
      return row.label().matches("(?i)warp\\b.*") ? Role.WARP : Role.ROUTE;
    }

    Cost cost() {
      return new Cost(row.cell(1), row.cell(3));
    }

    Ratios ratios() {
      return new Ratios(row.cell(2), row.cell(4));
    }

    Text evidence() {
      return row.cell(5);
    }
  }

  record Regime(Block.Row row) {
    boolean isCold() {
      return row.label().matches("(?i).*\\b(cold|one.shot)\\b.*");
    }

    Cost baseline() {
      return new Cost(row.cell(1), row.cell(4));
    }

    Cost warp() {
      return new Cost(row.cell(2), row.cell(5));
    }

    Ratios ratios() {
      return new Ratios(row.cell(3), row.cell(6));
    }
  }

  static List<Stage> stages(Section census) {
    return census.rows(Layout.CENSUS).stream().map(Stage::new).toList();
  }

  static List<Solution> solutions(Section seam) {
    return seam.rows(Layout.SOLUTIONS).stream().map(Solution::new).toList();
  }

  static List<Solution> solutions(Section seam, Role role) {
    return solutions(seam).stream().filter(solution -> solution.role() == role).toList();
  }

  static List<Regime> regimes(Section seam) {
    return seam.rows(Layout.REGIMES).stream().map(Regime::new).toList();
  }
}
