package warpeval.validate.skill;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import warpeval.validate.common.Findings;
import warpeval.validate.common.RowClaim;
import warpeval.validate.common.RowClaims;
import warpeval.validate.read.Code;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.Results;

/** The records were taken on the commit that the report names. */
public record ProvenanceCheck(
    ParsedReport report,
    RowClaims claims,
    List<RawRecord> tied,
    Results results,
    Findings findings) {
  private static final Code COMMIT_MISMATCH = Code.error("commit-mismatch");
  private static final Code COMMIT_UNCHECKED = Code.warning("commit-unchecked");
  private static final Code COMMIT_STRAY = Code.warning("commit-stray");

  public void run() {
    report.commit().ifPresent(this::compareWith);
  }

  private void compareWith(String pinned) {
    var cited = new HashSet<RawRecord>(tied);
    for (RowClaim claim : claims.all()) {
      for (List<RawRecord> records : List.of(claim.timeRecords, claim.memoryRecords)) {
        cited.addAll(RowClaim.preferring(records, record -> isOf(pinned, record)));
      }
    }
    var said = new HashSet<List<Object>>();
    for (RawRecord record : results.records()) {
      Optional<String> commit = commit(record);
      boolean isCited = cited.contains(record);
      // Once per file and commit: a sweep's records all share theirs.
      if (isOf(pinned, record) || !said.add(List.of(record.file(), commit, isCited))) {
        continue;
      }
      if (commit.isPresent()) {
        findings.addIn(
            record.file(),
            isCited ? COMMIT_MISMATCH : COMMIT_STRAY,
            record.line(),
            "This record is of commit %s, but the report pins %s. %s",
            commit.get(),
            pinned,
            isCited
                ? "Correct the report's commit, or measure again."
                : "No table uses it; list it among the discarded measurements.");
      } else if (isCited) {
        findings.addIn(
            record.file(),
            COMMIT_UNCHECKED,
            record.line(),
            "This record names no commit, so it cannot be tied to %s. Record `env.commit`.",
            pinned);
      }
    }
  }

  /** Either hash may be abbreviated. */
  private static boolean isOf(String pinned, RawRecord record) {
    return commit(record).filter(c -> c.startsWith(pinned) || pinned.startsWith(c)).isPresent();
  }

  private static Optional<String> commit(RawRecord record) {
    return ParsedReport.hashAtStart(record.text("/env/commit"));
  }
}
