package warpeval.protocol.target;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A package that the target declares.
 *
 * @param name normalized: lower case, with hyphens
 * @param requirement as pip takes it, with its version range and any marker except the extra
 * @param extra the optional group that declares it, or "" when it is required
 * @param pinned the exact version, where a pin or a lock file gives one
 */
public record Dependency(
    String name, String requirement, String extra, @Nullable String pinned, Source source) {
  /** The normalized name that a requirement starts with. */
  public static String nameIn(String requirement) {
    return normalized(requirement.replaceFirst("(?s)[^\\w.-].*", ""));
  }

  public static String normalized(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
  }
}
