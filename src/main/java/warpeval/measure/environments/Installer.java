package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.AllOrNothingFolder;
import warpeval.io.Disk;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;
import warpeval.measure.workspace.Shield;
import warpeval.measure.workspace.Workspace;

/**
 * Makes virtual environments and installs into them: from a folder of wheels if there is one, else
 * with uv where it is present, else with pip.
 *
 * @param shield for an install that runs the target's own build code
 */
record Installer(Workspace workspace, @Nullable Shield shield, Map<String, String> variables) {
  private static final int MOST_NAMED = 4;

  Installer(Workspace workspace) {
    this(workspace, null, Map.of());
  }

  /** Returns its interpreter. It has no pip until pip is needed. */
  Path environment(Path base, String name) {
    Path folder = workspace.scratch().resolve(name);
    Path python = folder.resolve("bin/python");
    if (!new AllOrNothingFolder(folder).keepIfWhole() || !Files.exists(python)) {
      List<String> command =
          List.of(base.toString(), "-m", "venv", "--without-pip", folder.toString());
      require(
          "making a virtual environment",
          new AllOrNothingFolder(folder).fill(() -> run(command, workspace.scratch())));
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
    install(python, what, arguments, constraints, workspace.scratch());
  }

  void install(
      Path python, String what, List<String> arguments, List<String> constraints, Path directory) {
    Path file = workspace.scratch().resolve("constraints.txt");
    Disk.write(file, String.join("\n", constraints));
    // uv would split an absolute path at its spaces.
    List<String> held =
        constraints.isEmpty() ? List.of() : List.of("-c", directory.relativize(file).toString());
    var environment = new AllOrNothingFolder(ExistingEnvironments.prefixOf(python));
    Function<List<String>, Finished> with =
        start ->
            environment.fill(
                () ->
                    run(
                        Stream.of(start, held, arguments).flatMap(List::stream).toList(),
                        directory));
    Optional<Wheels> wheels = Wheels.of(workspace.userEnvironment());
    if (wheels.isPresent()) {
      require(
          "installing %s from %s".formatted(what, wheels.get().folder()),
          with.apply(wheels.get().installer(python)));
      return;
    }
    // uv does not read pip's configuration, so pip may reach an index that it cannot.
    boolean installed =
        HostProbes.find("uv", workspace.userEnvironment())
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
              () -> run(List.of(python.toString(), "-m", "ensurepip"), workspace.scratch())));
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
    Path folder = workspace.newRun("setup");
    Map<String, String> all = new HashMap<>(variables);
    all.put("PYTHONDONTWRITEBYTECODE", "1");
    List<String> whole = shield == null ? command : shield.around(command, folder);
    return workspace.setAside(workspace.runHere(workspace.job(folder, whole, directory, all)));
  }

  private static void require(String doing, Finished finished) {
    if (!finished.ok()) {
      throw new Interpreter.SetupFailed(doing + " failed: " + finished.installerFailure());
    }
  }
}
