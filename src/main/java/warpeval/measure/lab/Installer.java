package warpeval.measure.lab;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Fillable;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.Runner;

/**
 * Makes virtual environments and installs into them: from a folder of wheels if there is one, else
 * with uv where it is present, else with pip.
 */
record Installer(Lab lab) {
  /** Returns its interpreter. It has no pip until pip is needed. */
  Path environment(Path base, String name) {
    Path folder = lab.scratch().resolve(name);
    Path python = folder.resolve("bin/python");
    if (!new Fillable(folder).keepIfWhole() || !Files.exists(python)) {
      require(
          "making a virtual environment",
          run(folder, List.of(base.toString(), "-m", "venv", "--without-pip", folder.toString())));
    }
    return python;
  }

  /** Installs into a private environment, or without dependencies into a folder for its Python. */
  void install(Path python, @Nullable Path target, List<String> requirements) {
    Path environment = python.resolveSibling("..").normalize();
    List<String> options =
        target == null ? List.of() : List.of("--no-deps", "--target", target.toString());
    Function<List<String>, Finished> with =
        start ->
            run(
                requireNonNullElse(target, environment),
                Stream.of(start, options, List.of("--"), requirements)
                    .flatMap(List::stream)
                    .toList());
    Optional<Wheels> wheels = Wheels.of(lab.userEnvironment());
    if (wheels.isPresent()) {
      require(
          "installing %s from %s".formatted(String.join(", ", requirements), wheels.get().folder()),
          with.apply(wheels.get().installer(python)));
      return;
    }
    // uv does not read pip's configuration, so pip may reach an index that it cannot.
    boolean installed =
        HostProbes.find("uv", lab.userEnvironment())
            .map(
                uv ->
                    List.of(
                        uv.toString(), "pip", "install", "--quiet", "--python", python.toString()))
            .map(with)
            .filter(Finished::ok)
            .isPresent();
    if (installed) {
      return;
    }
    if (!Files.exists(python.resolveSibling("pip3"))) {
      require("setting up pip", run(environment, List.of(python.toString(), "-m", "ensurepip")));
    }
    require(
        "installing " + String.join(", ", requirements),
        with.apply(
            List.of(
                python.toString(),
                "-m",
                "pip",
                "install",
                "--quiet",
                "--disable-pip-version-check")));
  }

  /** Always on this host: a cluster's nodes often reach no index. */
  private Finished run(Path written, List<String> command) {
    Path folder = lab.newRun("setup");
    Runner.Job job = lab.job(folder, command, folder, Map.of("PYTHONDONTWRITEBYTECODE", "1"));
    return new Fillable(written).fill(() -> lab.setAside(lab.runHere(job)));
  }

  private static void require(String doing, Finished finished) {
    if (!finished.ok()) {
      throw new Interpreter.SetupFailed(doing + " failed: " + finished.failure());
    }
  }
}
