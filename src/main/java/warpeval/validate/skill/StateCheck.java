package warpeval.validate.skill;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.validate.common.Findings;
import warpeval.validate.common.StateLine;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.Field;
import warpeval.validate.page.Label;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.page.Rows;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.ParsedReport;

/** The state says what the evidence says. */
public record StateCheck(ParsedReport report, Findings findings) {
  private static final Code STATE_UNKNOWN = Code.error("state-unknown");
  private static final Code STATE_UNEXPLAINED = Code.error("state-unexplained");
  private static final Code STATE_UNEARNED = Code.error("state-unearned");

  private static final Pattern GATE_OR_CRITERION =
      Pattern.compile(
          "(?i)\\bgates?\\s+[A-F]\\b|\\b(contract|threshold|criteri|regress|toleranc|oracle"
              + "|correctness|requirement|required|mismatch|incorrect|wrong)|[<>≤≥]=? ?\\d");

  /** Words that say that something is missing without saying what. */
  private static final Pattern VAGUE =
      Pattern.compile(
          "(?i)\\b(B\\d+|a|an|the|is|are|for|and|of|some|still|not|yet|see|below|above|missing"
              + "|evidence|scope|pending|unknown|tbd|n/a)\\b|\\P{L}");

  private static final Pattern DENIAL =
      Pattern.compile(
          "(?i)(?:\\(\\w+\\) )?(no|never|none|not \\w+|unknown|n/a)\\b ?([.,;:(]|"
              + Text.DASH
              + "|$)");
  private static final Pattern FAILED_CONTRACT =
      Pattern.compile("(?i)\\bcontract:? fail|(?<!not |never )\\bfail(ed|s) (the |its )?contract");

  public void run() {
    Optional<StateLine> state = StateLine.of(report);
    if (state.isPresent()) {
      judge(state.get());
      return;
    }
    report
        .opening()
        .field(Label.STATE)
        .ifPresent(
            field ->
                findings.add(
                    STATE_UNKNOWN,
                    field.line(),
                    "This is no state. Write `complete`, `aborted — <gate and scope>` or"
                        + " `incomplete — <missing evidence and scope>`."));
  }

  private void judge(StateLine state) {
    switch (state.state()) {
      case COMPLETE -> complete(state.line());
      case ABORTED -> {
        if (!GATE_OR_CRITERION.matcher(state.reason()).find()) {
          unexplained(state, "the gate or the criterion that failed");
        }
      }
      case INCOMPLETE -> {
        if (VAGUE.matcher(state.reason()).replaceAll("").isEmpty()) {
          unexplained(state, "the evidence that is missing");
        }
      }
    }
  }

  private void unexplained(StateLine state, String wanted) {
    findings.add(
        STATE_UNEXPLAINED,
        state.line(),
        "The state gives no reason. After a dash, name %s, and for which seams.",
        wanted);
  }

  private void complete(int line) {
    if (report.seams().isEmpty()) {
      unearned(line, "no seam was evaluated", "incomplete");
    }
    report.seams().forEach(this::measuredEndToEnd);
    report.first(ParsedSection.Kind.CORRECTNESS).ifPresent(this::contractPassed);
  }

  private void measuredEndToEnd(ParsedSection seam) {
    List<Rows.Solution> timed =
        Rows.solutions(seam).stream().filter(row -> row.cost().isTimed()).toList();
    List<Rows.Solution> warp = timed.stream().filter(row -> row.role() == Rows.Role.WARP).toList();
    List<Rows.Solution> baselines = Rows.solutions(seam, Rows.Role.BASELINE);
    if (warp.isEmpty()) {
      unearned(seam.line(), seam.name() + " has no Warp time", "incomplete");
    } else if (warp.size() == timed.size()
        || baselines.stream().allMatch(row -> wasSkipped(row.cost()))) {
      unearned(seam.line(), seam.name() + " has no time to compare Warp with", "incomplete");
    } else if (warp.stream().allMatch(r -> FAILED_CONTRACT.matcher(r.evidence().words()).find())) {
      unearned(warp.get(0).row().line(), "Warp failed the contract", "aborted");
    }
    for (Rows.Regime regime : Rows.regimes(seam)) {
      if (!regime.warp().isTimed() || wasSkipped(regime.baseline())) {
        unearned(regime.row().line(), "this regime lacks a time", "incomplete");
      }
    }
  }

  /** A baseline that cannot run at some size is a result; one that nobody ran is a gap. */
  private static boolean wasSkipped(Rows.Cost baseline) {
    return baseline.time().words().equalsIgnoreCase("not measured");
  }

  private void contractPassed(ParsedSection correctness) {
    for (Field field : correctness.fields()) {
      String value = field.value().words();
      if (field.label() == Label.BOTH_SIDES) {
        long regressed = BothSides.read(value).map(BothSides::regressed).orElse(0L);
        if (regressed > 0) {
          unearned(field.line(), regressed + " output(s) regressed", "aborted");
        } else if (CellGrammar.isMissing(field.value())) {
          unearned(field.line(), "regressions were not counted", "incomplete");
        }
      } else if (DENIAL.matcher(value).lookingAt()) {
        unearned(field.line(), "**" + field.label() + "** is not met", "incomplete");
      }
    }
  }

  private void unearned(int line, String gap, String honestState) {
    findings.add(
        STATE_UNEARNED,
        line,
        "The state is `complete`, but %s. Mend that, or set the state to `%s` with the reason.",
        gap,
        honestState);
  }
}
