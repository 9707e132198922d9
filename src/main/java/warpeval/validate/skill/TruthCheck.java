package warpeval.validate.skill;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import warpeval.validate.common.Findings;
import warpeval.validate.common.RowClaim;
import warpeval.validate.common.RowClaims;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.PrintedNumber;
import warpeval.validate.read.Code;
import warpeval.validate.read.RawRecord;

/** Each time and memory cell equals a record of the right route, at the printed precision. */
public record TruthCheck(RowClaims claims, Findings findings) {
  private static final Code STAGE_OMITTED = Code.error("stage-omitted");
  private static final Code FIGURE_UNCHECKED = Code.error("figure-unchecked");
  private static final Code FIGURE_DIGITS = Code.warning("figure-digits");

  private static final double LISTED_SHARE = 0.1;

  /** Cases of a census file that time the whole run, and so are no stage of it. */
  private static final Pattern WHOLE_RUN =
      Pattern.compile(
          "(?i)total|whole|overall|workload|floor|stub|end.?to.?end|e2e|\\Afull|\\Aall\\z");

  public void run() {
    claims.all().stream().filter(claim -> claim.cost.hasFigures()).forEach(this::inspect);
    claims.census().ifPresent(this::listsLargeStages);
  }

  private void inspect(RowClaim claim) {
    if (!claim.sources.candidates().isEmpty()) {
      CellGrammar.time(claim.cost.time()).ifPresent(figure -> time(claim, figure));
      CellGrammar.memory(claim.cost.memory())
          .forEach((domain, figure) -> memory(claim, domain, figure));
    } else if (claim.sources.opaque()) {
      unchecked(claim, "The linked source holds no record of a known shape");
    } else {
      findings.add(
          Code.RECORD_MISSING,
          claim.line(),
          "There is no %s. Link the record behind these figures, or write `not measured`.",
          claim.sources.owner());
    }
  }

  private void time(RowClaim claim, PrintedNumber figure) {
    if (claim.sources.candidates().stream().noneMatch(r -> r.failed() || r.seconds().isPresent())) {
      unchecked(claim, "The record has no `timing.seconds`");
    } else {
      compare(
          claim,
          Code.TIME_MISMATCH,
          figure,
          claim.timeRecords,
          claim.sources.candidates(),
          RawRecord::seconds);
    }
  }

  private void memory(RowClaim claim, CellGrammar.Domain domain, PrintedNumber figure) {
    List<RawRecord> candidates = claim.memoryCandidates;
    if (candidates.stream().noneMatch(record -> record.failed() || record.speaksOf(domain))) {
      unchecked(
          claim, "The record has no peak of " + domain.name().toLowerCase(Locale.ROOT) + " memory");
      return;
    }
    List<RawRecord> matching =
        candidates.stream().filter(r -> r.bytes(domain).filter(figure::shows).isPresent()).toList();
    compare(claim, Code.MEMORY_MISMATCH, figure, matching, candidates, r -> r.bytes(domain));
  }

  private void compare(
      RowClaim claim,
      Code code,
      PrintedNumber figure,
      List<RawRecord> matching,
      List<RawRecord> candidates,
      Function<RawRecord, Optional<Double>> value) {
    String printed = figure.number().toPlainString() + " " + figure.unit();
    if (matching.isEmpty()) {
      findings.add(
          code,
          claim.line(),
          "%s is in no %s. %s",
          printed,
          claim.sources.owner(),
          nearest(figure, candidates, value));
    } else if (matching.stream()
        .flatMap(record -> value.apply(record).stream())
        .noneMatch(figure::showsTwoDigitsOf)) {
      findings.add(
          FIGURE_DIGITS,
          claim.line(),
          "%s does not have two significant digits. %s",
          printed,
          nearest(figure, matching, value));
    }
  }

  private static String nearest(
      PrintedNumber figure, List<RawRecord> records, Function<RawRecord, Optional<Double>> value) {
    double printed = figure.number().doubleValue() * figure.scale();
    return records.stream()
        .flatMap(record -> value.apply(record).map(v -> Map.entry(record, v)).stream())
        .min(Comparator.comparingDouble(entry -> Math.abs(Math.log(entry.getValue() / printed))))
        .map(
            entry ->
                "Write the recorded figure: %s gives %s."
                    .formatted(entry.getKey().place(), figure.corrected(entry.getValue())))
        .orElse("None was recorded: write `not available`.");
  }

  private void unchecked(RowClaim claim, String why) {
    findings.add(
        FIGURE_UNCHECKED,
        claim.line(),
        "%s, so this row cannot be checked. Measure with the harness, or write `not measured`.",
        why);
  }

  private void listsLargeStages(RowClaims.Census census) {
    List<RawRecord> listed = census.rows().stream().flatMap(row -> row.records().stream()).toList();
    if (census.rows().stream().anyMatch(row -> row.cost.isTimed() && row.records().isEmpty())) {
      return; // A wrong figure has its own finding, and would look like an omission too.
    }
    List<RawRecord> stages =
        census.stages().stream()
            .filter(stage -> !stage.failed() && !WHOLE_RUN.matcher(stage.caseName()).find())
            .toList();
    double total = stages.stream().mapToDouble(stage -> stage.seconds().orElse(0.0)).sum();
    for (RawRecord stage : stages) {
      double share = stage.seconds().orElse(0.0) / total;
      if (share >= LISTED_SHARE
          && listed.stream().noneMatch(row -> row.caseName().equals(stage.caseName()))) {
        findings.add(
            STAGE_OMITTED,
            census.line(),
            "`%s` (%s) takes %s %% of the measured total. Give it a row in the census.",
            stage.caseName(),
            stage.place(),
            PrintedNumber.twoDigits(100 * share));
      }
    }
  }
}
