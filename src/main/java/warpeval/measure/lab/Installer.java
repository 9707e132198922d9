package warpeval.measure.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Fillable;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;

/**
 * Makes virtual environments and installs into them: from a folder of wheels if there is one, else
 * with uv where it is present, else with pip.
 *
 * @param shield for an install that runs the target's own build code
 */
record Installer(Lab lab, @Nullable Shield shield, Map<String, String> variables) {
  private static final int MOST_NAMED = 4;

  Installer(Lab lab) {
    this(lab, null, Map.of());
  }

  /** Returns its interpreter. It has no pip until pip is needed. */
  Path environment(Path base, String name) {
    Path folder = lab.scratch().resolve(name);
    Path python = folder.resolve("bin/python");
    if (!new Fillable(folder).keepIfWhole() || !Files.exists(python)) {
      List<String> command =
          List.of(base.toString(), "-m", "venv", "--without-pip", folder.toString());
      require(
          "making a virtual environment",
          new Fillable(folder).fill(() -> run(command, lab.scratch())));
    }
    return python;
  }

  /** Installs into a private environment, or where the options say. */
  void install(
      Path python, List<String> options, List<String> requirements, List<String> constraints) {
    List<String> arguments =
        Stream.of(options, List.of("--"), requirements).flatMap(List::stream).toList();
    String what =
        requirements.size() > MOST_NAMED
            ? requirements.size() + " packages"
            : String.join(", ", requirements);
    install(python, what, arguments, constraints, lab.scratch());
  }

  void install(
      Path python, String what, List<String> arguments, List<String> constraints, Path directory) {
    Path file = lab.scratch().resolve("constraints.txt");
    Disk.write(file, String.join("\n", constraints));
    // uv would split an absolute path at its spaces.
    List<String> held =
        constraints.isEmpty() ? List.of() : List.of("-c", directory.relativize(file).toString());
    var environment = new Fillable(ExistingEnvironments.prefixOf(python));
    Function<List<String>, Finished> with =
        start ->
            environment.fill(
                () ->
                    run(
                        Stream.of(start, held, arguments).flatMap(List::stream).toList(),
                        directory));
    Optional<Wheels> wheels = Wheels.of(lab.userEnvironment());
    if (wheels.isPresent()) {
      require(
          "installing %s from %s".formatted(what, wheels.get().folder()),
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
      require(
          "setting up pip",
          environment.fill(
              () -> run(List.of(python.toString(), "-m", "ensurepip"), lab.scratch())));
    }
    require(
        "installing " + what,
        with.apply(
            List.of(
                python.toString(),
                "-I",
                "-m",
                "pip",
                "install",
                "--quiet",
                "--disable-pip-version-check")));
  }

  /** Always on this host: a cluster's nodes often reach no index. */
  Finished run(List<String> command, Path directory) {
    Path folder = lab.newRun("setup");
    Map<String, String> all = new HashMap<>(variables);
    all.put("PYTHONDONTWRITEBYTECODE", "1");
    List<String> whole = shield == null ? command : shield.around(command, folder);
    return lab.setAside(lab.runHere(lab.job(folder, whole, directory, all)));
  }

  private static void require(String doing, Finished finished) {
    if (!finished.ok()) {
      throw new Interpreter.SetupFailed(doing + " failed: " + finished.installerFailure());
    }
  }
}
