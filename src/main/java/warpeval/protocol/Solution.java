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
   * @param routeFile the file that holds a recipe's route, or "" for an outside patch
   * @param entry the function in it, which returns None to leave a call to today's code, or ""
   * @param build a command to run once it is applied
   * @param enable the setting that switches it on
   */
  public record Patch(
      String file,
      String routeFile,
      String entry,
      String enable,
      @Nullable String build,
      int addedLines,
      boolean addsExtra) {}

  /** A Warp variant is called {@code warp}, or {@code warp-} and more. No name holds a "_". */
  public static boolean isWarp(String name) {
    return name.equals(WARP) || name.startsWith(WARP + "-");
  }

  public boolean onWarp() {
    return isWarp(name);
  }
}
