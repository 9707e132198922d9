package warpeval.validate;

import java.util.Locale;

/** The stable codes of findings. {@code references/validation.md} explains each. */
enum Code {
  REPORT_MISSING,
  SCHEMA_LINE,
  TITLE,
  FIELD_MISSING,
  FIELD_INVALID,
  FIELD_ORDER,
  SUMMARY_MISSING,
  SUMMARY_LENGTH(Severity.WARNING),
  SECTION_MISSING,
  SECTION_REPEATED,
  SECTION_ORDER,
  SEAM_HEADING,
  ENVIRONMENT_GAP(Severity.WARNING),
  TABLE_MISSING,
  TABLE_COLUMNS,
  ROW_MISSING,
  ROW_ORDER,
  CENSUS_SOURCE,
  CENSUS_MISMATCH,
  CELL_EMPTY,
  CELL_FORMAT,
  PLACEHOLDER,
  HTML_COMMENT,

  RECORD_MISSING,
  TIME_MISMATCH,
  MEMORY_MISMATCH,
  STAGE_OMITTED,
  RATIO_MISMATCH,
  RATIO_UNFOUNDED,
  RATIO_OMITTED(Severity.WARNING),
  FIGURE_DIGITS(Severity.WARNING),
  FIGURE_UNCHECKED(Severity.WARNING),

  RECORD_FAILED,
  NOT_CUDA,
  NOT_SYNCHRONIZED,
  NULL_TEST_FAILED,
  TEST_DOUBLE,
  DEVICE_UNCHECKED(Severity.WARNING),
  NULL_TEST_UNDECIDED(Severity.WARNING),

  COMMIT_MISMATCH,
  COMMIT_UNCHECKED(Severity.WARNING),
  COMMIT_STRAY(Severity.WARNING),
  JSON_SCHEMA,
  JSON_UNREADABLE(Severity.WARNING),

  LINK_BROKEN,
  LINK_OUTSIDE,
  PATCH_INVALID,
  PATCH_REFUSED,

  STATE_UNKNOWN,
  STATE_UNEXPLAINED,
  STATE_UNEARNED,

  NOT_NEUTRAL;

  private final Severity severity;

  Code() {
    this(Severity.ERROR);
  }

  Code(Severity severity) {
    this.severity = severity;
  }

  Severity severity() {
    return severity;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
