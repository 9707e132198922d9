package warpeval.protocol.routes;

import org.jspecify.annotations.Nullable;

/**
 * One way to serve a seam, and how far it got. The journal and the commands call it a solution.
 *
 * @param note the proof, the user's words or the failed check behind the status
 * @param mutant the deliberate fault that the checks were shown to catch
 * @param attempt which of the seam's outside patches of its kind it is, or 1 for the tool's own
 */
public record Route(
    String name,
    String title,
    Status status,
    String note,
    @Nullable Patch patch,
    @Nullable Audit audit,
    @Nullable String mutant,
    Author author,
    int attempt) {
  /** The name under which today's code is timed beside the routes. */
  public static final String TODAY = "baseline";

  /** The kind of any route without Warp. {@code waive} takes it for the one that an author owes. */
  public static final String BASELINE = "baseline";

  public static final String WARP = "warp";

  /** Who wrote the patch. */
  public enum Author {
    RECIPE("a built-in recipe"),
    COMPILER("the built-in compiler"),
    TOOL("a built-in edit that fits any seam"),
    PERSON("an outside author, through solution add"),
    COMMAND("the --author command");

    private final String words;

    Author(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }

    public boolean outside() {
      return this == PERSON || this == COMMAND;
    }
  }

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
   * @param entry the function in it, which returns NotImplemented to leave a call to today's code,
   *     or ""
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

  /** A Warp route is called {@code warp}, or {@code warp-} and more. No name holds a "_". */
  public static boolean isWarp(String name) {
    return name.equals(WARP) || name.startsWith(WARP + "-");
  }

  public boolean onWarp() {
    return isWarp(name);
  }

  /** A route that has no patch yet. */
  public static Route named(String name, String title, Author author) {
    return new Route(name, title, Status.WRITTEN, "", null, null, null, author, 1);
  }

  public static Route outside(String name, Author author, int attempt) {
    String title =
        author == Author.COMMAND ? "a patch by the --author command" : "a patch handed in";
    return new Route(
        name,
        title + (attempt > 1 ? ", attempt " + attempt : ""),
        Status.WRITTEN,
        "",
        null,
        null,
        null,
        author,
        attempt);
  }

  public Route usingUndeclared(String packages) {
    String remark = ", with " + packages + ", which the project does not declare";
    String whole = title.endsWith(remark) ? title : title + remark;
    return new Route(name, whole, status, note, patch, audit, mutant, author, attempt);
  }

  public Route written(Patch file) {
    return new Route(name, title, Status.WRITTEN, "", file, null, null, author, attempt);
  }

  public Route ended(Status end, String why) {
    return new Route(name, title, end, why, patch, audit, null, author, attempt);
  }

  public Route failedOn(String check) {
    return ended(Status.FAILED, name + " failed on " + check);
  }

  public Route audited(Audit scores) {
    return new Route(name, title, status, note, patch, scores, mutant, author, attempt);
  }

  public Route passed(String caughtMutant) {
    return new Route(name, title, Status.PASSED, "", patch, audit, caughtMutant, author, attempt);
  }

  /** Whether its patch has been run, for better or worse. */
  public boolean ran() {
    return patch != null && (status == Status.PASSED || status == Status.FAILED);
  }
}
