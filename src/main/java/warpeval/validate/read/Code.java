package warpeval.validate.read;

/**
 * The stable code of a finding, which {@code references/validation.md} explains. A check declares
 * its own; those that several checks give are here.
 */
public record Code(String id, Severity severity) {
  public static final Code RECORD_MISSING = error("record-missing");
  public static final Code TIME_MISMATCH = error("time-mismatch");
  public static final Code MEMORY_MISMATCH = error("memory-mismatch");
  public static final Code FIGURE_MISMATCH = error("figure-mismatch");
  public static final Code RATIO_MISMATCH = error("ratio-mismatch");
  public static final Code RATIO_UNFOUNDED = error("ratio-unfounded");
  public static final Code FILE_CHANGED = error("file-changed");

  public static Code error(String id) {
    return new Code(id, Severity.ERROR);
  }

  public static Code warning(String id) {
    return new Code(id, Severity.WARNING);
  }
}
