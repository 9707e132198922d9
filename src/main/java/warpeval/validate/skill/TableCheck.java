package warpeval.validate.skill;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import warpeval.validate.common.Findings;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.Layout;
import warpeval.validate.page.Link;
import warpeval.validate.page.ParsedBlock;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.page.Ratio;
import warpeval.validate.page.Rows;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.ParsedReport;

/**
 * The tables have their columns, their rows in order, readable cells, and agree with each other.
 */
public record TableCheck(ParsedReport report, Findings findings) {
  private static final Code TABLE_MISSING = Code.error("table-missing");
  private static final Code TABLE_COLUMNS = Code.error("table-columns");
  private static final Code ROW_MISSING = Code.error("row-missing");
  private static final Code ROW_ORDER = Code.error("row-order");
  private static final Code CENSUS_SOURCE = Code.error("census-source");
  private static final Code CENSUS_MISMATCH = Code.error("census-mismatch");
  private static final Code CELL_EMPTY = Code.error("cell-empty");
  private static final Code CELL_FORMAT = Code.error("cell-format");

  private static final String OR_MISSING =
      "or one of: "
          + CellGrammar.MISSING_WORDS.replace("|", ", ")
          + ". Never a zero or an estimate";

  public void run() {
    report.first(ParsedSection.Kind.CENSUS).ifPresent(this::census);
    for (ParsedSection seam : report.seams()) {
      solutions(seam);
      regimes(seam);
    }
  }

  private void census(ParsedSection census) {
    if (!table(census, Layout.CENSUS)) {
      return;
    }
    List<Rows.Stage> stages = Rows.stages(census);
    if (stages.stream().anyMatch(stage -> stage.cost().hasFigures())
        && census.texts().flatMap(Link::in).noneMatch(Link::isResult)) {
      findings.add(
          CENSUS_SOURCE,
          census.line(),
          "The census names no source. Link its file under `results/`.");
    }
    var ids = new HashSet<String>();
    for (Rows.Stage stage : stages) {
      cost(stage.cost());
      if (!stage.isSeam()) {
        cell(stage.row().cell(0), stage.id().matches(Text.DASH), "a seam's ID such as B1, or `—`");
        Text status = stage.row().cell(4);
        cell(
            status,
            !status.words().matches("(?i)screened.out\\W*"),
            "the gate and the fact that screened it out");
      } else if (ids.add(stage.id())) {
        repeatsItsSeam(stage);
      } else {
        mismatch(stage.row().line(), stage.id() + " has a second census row. Keep one.");
      }
    }
    for (ParsedSection seam : report.seams()) {
      if (!ids.contains(seam.name())) {
        mismatch(seam.line(), seam.name() + " has no row in the census. Add one.");
      }
    }
  }

  private void repeatsItsSeam(Rows.Stage stage) {
    int line = stage.row().line();
    Optional<ParsedSection> seam =
        report.seams().stream().filter(section -> section.name().equals(stage.id())).findFirst();
    if (seam.isEmpty()) {
      mismatch(line, stage.id() + " has no section. Add it, or give this row the ID `—`.");
      return;
    }
    Rows.solutions(seam.get()).stream()
        .findFirst()
        .map(first -> printed(first.cost()))
        .filter(first -> !first.equals(printed(stage.cost())))
        .ifPresent(
            first ->
                mismatch(
                    line,
                    "This row differs from the first row of %s. Repeat its cells: %s."
                        .formatted(stage.id(), first)));
  }

  private static String printed(Rows.Cost cost) {
    return cost.time().words() + " | " + cost.memory().words();
  }

  private void mismatch(int line, String message) {
    findings.add(CENSUS_MISMATCH, line, "%s", message);
  }

  private void solutions(ParsedSection seam) {
    if (!table(seam, Layout.SOLUTIONS)) {
      return;
    }
    for (Rows.Role role : List.of(Rows.Role.BASELINE, Rows.Role.WARP)) {
      if (Rows.solutions(seam, role).isEmpty()) {
        findings.add(
            ROW_MISSING,
            seam.line(),
            "%s has no row that starts with `%s`. Add it, as `not measured` if it did not run.",
            seam.name(),
            role == Rows.Role.WARP ? "Warp" : "Baseline");
      }
    }
    Rows.Role previous = Rows.Role.BASELINE;
    for (Rows.Solution solution : Rows.solutions(seam)) {
      if (solution.role().compareTo(previous) < 0) {
        findings.add(
            ROW_ORDER,
            solution.row().line(),
            "`%s` comes too late. Order the rows: Baseline, in-project routes, Warp.",
            solution.row().label());
      }
      previous = solution.role();
      cost(solution.cost());
      ratios(solution.ratios());
    }
  }

  private void regimes(ParsedSection seam) {
    boolean announced =
        seam.texts().anyMatch(text -> text.words().equalsIgnoreCase("Comparison by regime"))
            || seam.tables().anyMatch(Layout.REGIMES::resembles);
    if (!announced || !table(seam, Layout.REGIMES)) {
      return;
    }
    List<Rows.Regime> regimes = Rows.regimes(seam);
    if (regimes.stream().noneMatch(Rows.Regime::isCold)) {
      findings.add(
          ROW_MISSING,
          seam.line(),
          "The regimes of %s lack the one-shot cold process. Add its row.",
          seam.name());
    }
    for (Rows.Regime regime : regimes) {
      cost(regime.baseline());
      cost(regime.warp());
      ratios(regime.ratios());
    }
  }

  /** Returns whether the section has such a table. */
  private boolean table(ParsedSection section, Layout layout) {
    List<ParsedBlock.Table> meant = section.tables().filter(layout::resembles).toList();
    if (meant.isEmpty()) {
      findings.add(
          TABLE_MISSING,
          section.line(),
          "`%s` lacks a table. Add it with the columns `%s`.",
          section.name(),
          layout);
    }
    for (ParsedBlock.Table table : meant) {
      if (!layout.fits(table)) {
        findings.add(TABLE_COLUMNS, table.line(), "The columns are wrong. Use `%s`.", layout);
      }
      for (Text empty : table.texts().filter(cell -> cell.words().isEmpty()).toList()) {
        findings.add(
            CELL_EMPTY,
            empty.line(),
            "A cell is empty. Fill it, with `not measured` or `—` if there is no evidence.");
      }
    }
    return meant.stream().anyMatch(layout::fits);
  }

  private void cost(Rows.Cost cost) {
    cell(
        cost.time(),
        cost.isTimed() || CellGrammar.isMissing(cost.time()),
        "a time with its unit, " + OR_MISSING);
    cell(
        cost.memory(),
        CellGrammar.isMemory(cost.memory()),
        "a peak with its unit and domain, as in `52 MiB host / 8.0 MiB device`, " + OR_MISSING);
  }

  private void ratios(Rows.Ratios ratios) {
    ratio(ratios.time(), Ratio.Scale.TIME);
    ratio(ratios.memory(), Ratio.Scale.MEMORY);
  }

  private void ratio(Text cell, Ratio.Scale scale) {
    cell(cell, scale.read(cell).isPresent(), scale.forms());
  }

  private void cell(Text cell, boolean readable, String wanted) {
    if (!readable && !cell.words().isEmpty()) {
      findings.add(
          CELL_FORMAT,
          cell.line(),
          "`%s` does not fit its column. Write %s.",
          cell.words(),
          wanted);
    }
  }
}
