package warpeval.protocol.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Dependency;

/**
 * One way to come by the Python that runs the target.
 *
 * @param source the interpreter that exists, or the manifest that a private one is built from, or
 *     ""
 * @param build null for an interpreter that exists
 */
public record Setup(Kind kind, String source, @Nullable Build build) {
  public static final String OLDEST_PYTHON = "3.9";

  /** Given as {@code --python}, these ask for a private environment. */
  public static final String PRIVATE = "private";

  public static final String BY_PIP = "private:pip";
  public static final String UNPINNED = "private:latest";

  /** Whose environment it is, or what builds it. */
  public enum Kind {
    GIVEN("the one named by --python"),
    ACTIVE("the active environment"),
    PROJECT("the project's own environment"),
    ON_PATH("the Python on PATH"),
    PIXI("pixi"),
    UV("uv"),
    POETRY("Poetry"),
    PDM("PDM"),
    PIPENV("Pipenv"),
    CONDA("conda"),
    PIP("pip"),
    LATEST("pip, at the latest versions");

    private final String words;

    Kind(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }
  }

  /**
   * What goes into a private environment.
   *
   * @param lock the file whose versions are followed, or ""
   * @param python the declared range, or ""
   * @param findsPython whether the host has such a Python, or a tool that fetches one
   * @param packages as the installer takes them
   * @param passedOn entries that only the installer understands, such as URLs, as they are quoted
   * @param projects the target's own folders that are installed
   * @param ifNeeded requirements that are installed only if the workload or a route needs one
   * @param leftOut declared names under which a package index may hold a stranger's package
   * @param digest of the manifests, which must not change once this was shown
   */
  public record Build(
      String lock,
      String python,
      boolean findsPython,
      List<String> packages,
      List<String> passedOn,
      List<String> projects,
      List<String> ifNeeded,
      List<String> leftOut,
      String digest) {
    public boolean pythonIsTooOld() {
      return VersionRange.of(python).endsBelow(OLDEST_PYTHON);
    }
  }

  public static Setup existing(Kind kind, String interpreter) {
    return new Setup(kind, interpreter, null);
  }

  public static boolean asksForPrivate(String python) {
    return List.of(PRIVATE, BY_PIP, UNPINNED).contains(python);
  }

  /** The first of those found, best first, that {@code --python} admits. */
  public static Setup chosen(Plan plan, List<Setup> found) {
    String wanted = plan.get(Plan.Part.PYTHON).orElse("");
    return plan.interpreter()
        .map(interpreter -> existing(Kind.GIVEN, interpreter))
        .or(() -> found.stream().filter(each -> each.answers(wanted)).findFirst())
        .orElseGet(() -> found.get(found.size() - 1));
  }

  private boolean answers(String wanted) {
    return switch (wanted) {
      case PRIVATE -> build != null;
      case BY_PIP -> kind == Kind.PIP;
      case UNPINNED -> kind == Kind.LATEST;
      default -> true;
    };
  }

  /** All that a journal without {@code setups_found} has approved. */
  public static Setup ofDependencies(List<Dependency> declared) {
    Map<Boolean, List<String>> required =
        declared.stream()
            .collect(
                Collectors.partitioningBy(
                    each -> each.extra().isEmpty(),
                    Collectors.mapping(Dependency::requirement, Collectors.toList())));
    List<String> none = List.of();
    return new Setup(
        Kind.PIP,
        "",
        new Build(
            "",
            "",
            true,
            required.getOrDefault(true, none),
            none,
            none,
            required.getOrDefault(false, none),
            none,
            ""));
  }

  public String describe() {
    if (build == null) {
      return source + ", " + kind.words() + ", which is never modified";
    }
    return "a private one"
        + (build.python().isEmpty() ? "" : " on Python " + build.python())
        + ", built from "
        + (source.isEmpty() ? "the code's imports" : source)
        + (build.lock().isEmpty() ? "" : " and " + build.lock())
        + " by "
        + kind.words();
  }

  public Optional<Build> built() {
    return Optional.ofNullable(build);
  }
}
