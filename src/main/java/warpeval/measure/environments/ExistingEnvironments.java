package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warpeval.measure.process.HostProbes;
import warpeval.protocol.plan.Setup;

/** Finds the environment that the user has, by looking at files and variables alone. */
public record ExistingEnvironments(Map<String, String> variables) {
  private static final List<String> USUAL_FOLDERS =
      List.of(".venv", ".pixi/envs/default", "venv", "env", ".env", ".conda");

  /**
   * A shell is in conda's base environment without anyone's choice, so the project's comes first.
   */
  public Optional<Setup> forTarget(Path target) {
    Optional<Setup> conda = active("CONDA_PREFIX");
    return active("VIRTUAL_ENV")
        .or(() -> "base".equals(variables.get("CONDA_DEFAULT_ENV")) ? Optional.empty() : conda)
        .or(() -> ofProject(target))
        .or(() -> conda)
        .or(this::withoutAnIndex);
  }

  private Optional<Setup> active(String variable) {
    return Optional.ofNullable(variables.get(variable))
        .filter(prefix -> prefix.startsWith("/"))
        .flatMap(prefix -> in(Path.of(prefix), Setup.Kind.ACTIVE));
  }

  /** A folder of a repository may share the environment of one above it. */
  private static Optional<Setup> ofProject(Path target) {
    List<Path> upwards = Stream.iterate(target, Objects::nonNull, Path::getParent).toList();
    int top =
        IntStream.range(0, upwards.size())
            .filter(at -> Files.exists(upwards.get(at).resolve(".git")))
            .findFirst()
            .orElse(0);
    return upwards.subList(0, top + 1).stream()
        .flatMap(folder -> USUAL_FOLDERS.stream().map(folder::resolve))
        .flatMap(prefix -> in(prefix, Setup.Kind.PROJECT).stream())
        .findFirst();
  }

  private Optional<Setup> withoutAnIndex() {
    return Wheels.of(variables)
        .flatMap(wheels -> HostProbes.findPython(variables))
        .map(python -> Setup.existing(Setup.Kind.ON_PATH, python.toString()));
  }

  private static Optional<Setup> in(Path prefix, Setup.Kind kind) {
    return Optional.of(prefix.resolve("bin/python"))
        .filter(python -> isEnvironment(prefix) && Files.isExecutable(python))
        .map(python -> Setup.existing(kind, python.toString()));
  }

  public static boolean isEnvironment(Path prefix) {
    return Files.exists(prefix.resolve("pyvenv.cfg")) || isCondas(prefix);
  }

  static boolean isCondas(Path prefix) {
    return Files.isDirectory(prefix.resolve("conda-meta"));
  }

  static Path prefixOf(Path python) {
    return python.resolveSibling("..").normalize();
  }
}
