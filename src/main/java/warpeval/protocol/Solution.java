package warpeval.protocol;

import org.jspecify.annotations.Nullable;

/**
 * One route for a seam, and how far it got.
 *
 * @param note the proof, the user's words or the failed check behind the status
 * @param mutant the deliberate fault that the checks were shown to catch
 */
public record Solution(
    String name,
    String title,
    Status status,
    String note,
    @Nullable Patch patch,
    @Nullable Audit audit,
    @Nullable String mutant) {
  public static final String BASELINE = "baseline";
  public static final String WARP = "warp";

  /** A written route has not run yet. */
  public enum Status {
    WRITTEN,
    PASSED,
    FAILED,
    UNAVAILABLE,
    WAIVED
  }

  /**
   * A patch in the report.
   *
   * @param routeFile the file that it adds for the route's own code
   * @param enable the setting that switches it on
   */
  public record Patch(
      String file, String routeFile, String enable, int addedLines, boolean addsExtra) {}

  public boolean onWarp() {
    return name.equals(WARP);
  }
}
