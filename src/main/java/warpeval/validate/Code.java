package warpeval.validate;

/**
 * The stable code of a finding, which {@code references/validation.md} explains. A check declares
 * its own; those that several checks give are here.
 */
record Code(String id, Severity severity) {
  static final Code RECORD_MISSING = error("record-missing");
  static final Code TIME_MISMATCH = error("time-mismatch");
  static final Code MEMORY_MISMATCH = error("memory-mismatch");
  static final Code FIGURE_MISMATCH = error("figure-mismatch");
  static final Code RATIO_MISMATCH = error("ratio-mismatch");
  static final Code RATIO_UNFOUNDED = error("ratio-unfounded");
  static final Code FIGURE_UNCHECKED = warning("figure-unchecked");
  static final Code FILE_CHANGED = error("file-changed");

  static Code error(String id) {
    return new Code(id, Severity.ERROR);
  }

  static Code warning(String id) {
    return new Code(id, Severity.WARNING);
  }
}
