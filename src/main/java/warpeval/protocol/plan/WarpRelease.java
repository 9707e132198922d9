package warpeval.protocol.plan;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Dependency;

/**
 * Which releases of Warp serve a target on a GPU. The installer takes the latest of them that its
 * Python can run.
 */
public final class WarpRelease {
  public static final String PACKAGE = "warp-lang";
  public static final String CURRENT = "1.20.1";

  /** Later wheels are built with CUDA 13, which needs driver 580 and compute capability 7.5. */
  public static final String LAST_WITH_CUDA_12 = "1.17.0";

  /** Earlier releases neither load the tool's patches nor compile without a driver. */
  public static final String OLDEST = "1.12";

  /** What is asked for where the target sets no bound. */
  public static final String ANY = PACKAGE + "<=" + CURRENT;

  private WarpRelease() {}

  /**
   * What the driver says of a device. Each part is null where it does not answer.
   *
   * @param cuda the latest CUDA version that the driver runs
   */
  public record Gpu(@Nullable String cuda, @Nullable String capability) {
    public boolean hasDriver() {
      return cuda != null;
    }

    public boolean needsCuda12() {
      return isBelow(cuda, "13.0") || isBelow(capability, "7.5");
    }

    public boolean runs(String release) {
      return !needsCuda12() || VersionRange.compare(release, LAST_WITH_CUDA_12) <= 0;
    }

    private static boolean isBelow(@Nullable String version, String least) {
      return version != null && VersionRange.compare(version, least) < 0;
    }
  }

  /** The target's pin, or else its range up to the current release. */
  public static String requirement(List<Dependency> dependencies) {
    List<Dependency> declared =
        dependencies.stream().filter(each -> each.name().equals(PACKAGE)).toList();
    String clauses =
        declared.stream()
            .filter(each -> each.pinned() != null)
            .map(each -> "==" + each.pinned())
            .findFirst()
            .or(() -> first(declared.stream().filter(each -> each.extra().isEmpty()).toList()))
            .or(() -> first(declared))
            .orElse("");
    return PACKAGE + VersionRange.of(clauses).upTo(CURRENT);
  }

  private static Optional<String> first(List<Dependency> declared) {
    return declared.stream().map(Dependency::requirement).findFirst();
  }

  /** The requirement, narrowed to what this GPU runs if the target allows that. */
  public static String on(Gpu gpu, String requirement) {
    VersionRange range = VersionRange.of(requirement);
    return PACKAGE + (gpu.needsCuda12() ? range.upTo(LAST_WITH_CUDA_12) : range);
  }

  public static boolean dependsOnTheGpu(String requirement) {
    VersionRange range = VersionRange.of(requirement);
    return !range.upTo(LAST_WITH_CUDA_12).equals(range);
  }

  public static boolean isTooOld(String requirement) {
    return VersionRange.of(requirement).endsBelow(OLDEST);
  }

  /** The one requirement for Warp among the packages of a scope. */
  public static String in(Scope scope) {
    return scope.packages().stream().filter(WarpRelease::isNamedBy).findFirst().orElse(ANY);
  }

  public static boolean isNamedBy(String requirement) {
    return requirement.matches("(?is)warp[-_.]+lang([^\\w.-].*)?");
  }
}
