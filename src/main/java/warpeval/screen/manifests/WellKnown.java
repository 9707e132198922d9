package warpeval.screen.manifests;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.io.TextFiles;
import warpeval.protocol.target.Dependency;

/** The only names that are ever translated into a name on PyPI. Any other would be a guess. */
public final class WellKnown {
  private static final Set<String> NAMES = new HashSet<>();
  private static final Map<String, String> BY_MODULE = new HashMap<>();
  private static final Map<String, String> BY_CONDA_NAME = new HashMap<>();

  static {
    TextFiles.resource(WellKnown.class, "well-known.txt")
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .forEach(line -> add(List.of(line.split(" ", -1))));
  }

  private WellKnown() {}

  private static void add(List<String> fields) {
    String name = fields.get(0);
    NAMES.add(name);
    listed(fields, "import=", name.replace('-', '_')).forEach(each -> BY_MODULE.put(each, name));
    listed(fields, "conda=", name)
        .forEach(each -> BY_CONDA_NAME.put(Dependency.normalized(each), name));
  }

  private static Stream<String> listed(List<String> fields, String key, String usual) {
    String names =
        fields.stream()
            .filter(field -> field.startsWith(key))
            .map(field -> field.substring(key.length()))
            .findFirst()
            .orElse(usual);
    return Stream.of(names.split(",", -1));
  }

  public static Optional<String> providing(String module) {
    return Optional.ofNullable(BY_MODULE.get(module));
  }

  public static boolean has(String name) {
    return NAMES.contains(name);
  }

  static Optional<String> forConda(String name) {
    return Optional.ofNullable(BY_CONDA_NAME.get(Dependency.normalized(name)));
  }

  /** Whether conda means by this name what PyPI knows by another. */
  static boolean isCondasOwn(String name) {
    return forConda(name).filter(other -> !other.equals(Dependency.normalized(name))).isPresent();
  }
}
