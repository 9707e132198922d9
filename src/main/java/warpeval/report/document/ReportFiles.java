package warpeval.report.document;

/** The files of a report directory that its text refers to. */
public final class ReportFiles {
  public static final String JOURNAL = "results/journal.jsonl";
  public static final String TARGET_FILES = "results/target-files.txt";
  public static final String COMMANDS = "benchmarks/README.md";
  public static final String REQUIREMENTS = "benchmarks/requirements.txt";

  private ReportFiles() {}
}
