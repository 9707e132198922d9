package warpeval.screen.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.protocol.target.Dependency;

/** The only names that are ever translated into a name on PyPI. Any other would be a guess. */
public final class WellKnown {
  private static final Set<String> NAMES = new HashSet<>();
  private static final Map<String, String> BY_MODULE = new HashMap<>();
  private static final Map<String, String> BY_CONDA_NAME = new HashMap<>();

  static {
    try (InputStream table = WellKnown.class.getResourceAsStream("well-known.txt")) {
      new String(requireNonNull(table).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .forEach(line -> add(List.of(line.split(" ", -1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
