package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.measure.process.HostProbes;
import warpeval.protocol.plan.Setup;

/** The programs with which projects build their environments, and how each is called. */
public record ProjectTools(Map<String, String> variables) {
  /** Conda's own default channels are not the others', so it comes first. */
  private static final Map<Setup.Kind, List<String>> PROGRAMS =
      Map.of(
          Setup.Kind.PIXI, List.of("pixi"),
          Setup.Kind.UV, List.of("uv"),
          Setup.Kind.POETRY, List.of("poetry"),
          Setup.Kind.PDM, List.of("pdm"),
          Setup.Kind.PIPENV, List.of("pipenv"),
          Setup.Kind.CONDA, List.of("conda", "mamba", "micromamba"));

  /** Each needs a package index, so a folder of wheels rules them out. */
  public Set<Setup.Kind> present() {
    return PROGRAMS.keySet().stream()
        .filter(kind -> Wheels.of(variables).isEmpty() && find(kind).isPresent())
        .collect(Collectors.toSet());
  }

  /** A shell often has conda only as a function, and then a variable names the program. */
  Optional<Path> find(Setup.Kind kind) {
    Stream<Path> named =
        (kind == Setup.Kind.CONDA ? Stream.of("CONDA_EXE", "MAMBA_EXE") : Stream.<String>empty())
            .flatMap(variable -> Stream.ofNullable(variables.get(variable)))
            .map(Path::of)
            .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file));
    return Stream.concat(
            named,
            PROGRAMS.getOrDefault(kind, List.of()).stream()
                .flatMap(program -> HostProbes.find(program, variables).stream()))
        .findFirst();
  }

  /** To install what is required, and no group for development, in the manifest's folder. */
  static List<String> arguments(Setup setup, Path environment) {
    String manifest = "./" + Disk.name(Path.of(setup.source()));
    String prefix = environment.toString();
    return switch (setup.kind()) {
      case PIXI -> List.of("install", "--manifest-path", manifest);
      case UV -> List.of("sync", "--no-default-groups", "--all-packages", "--python", prefix);
      case POETRY -> List.of("install", "--only", "main", "--no-interaction");
      case PDM -> List.of("install", "--prod");
      case PIPENV -> List.of("install");
      case CONDA ->
          Stream.concat(
                  manifest.endsWith("ml") ? Stream.of("env") : Stream.empty(),
                  Stream.of("create", "--yes", "--prefix", prefix, "--file", manifest))
              .toList();
      default -> throw new IllegalArgumentException(setup.kind() + " is no project's tool");
    };
  }

  /**
   * Has each of them take this environment for the project's. Poetry passes over an active one in
   * conda's base, and PDM and Pipenv may have been told to.
   */
  static Map<String, String> pointedAt(Path environment) {
    String prefix = environment.toString();
    return Map.of(
        ExistingEnvironments.isCondas(environment) ? "CONDA_PREFIX" : "VIRTUAL_ENV",
        prefix,
        "CONDA_DEFAULT_ENV",
        prefix,
        "UV_PROJECT_ENVIRONMENT",
        prefix,
        "PDM_PYTHON",
        environment.resolve("bin/python").toString(),
        "PDM_USE_VENV",
        "true",
        "PIPENV_IGNORE_VIRTUALENVS",
        "0");
  }

  /** For a workload that starts with {@code uv run} or {@code pixi run}, which would install. */
  static Map<String, String> onlyRunning() {
    return Map.of("UV_NO_SYNC", "1", "PIXI_FROZEN", "true", "PIXI_NO_INSTALL", "true");
  }
}
