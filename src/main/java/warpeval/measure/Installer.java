package warpeval.measure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes virtual environments and installs into them: with uv where it is present, else with pip.
 */
record Installer(Lab lab) {
  /** Returns its interpreter. It has no pip until pip is needed. */
  Path environment(Path base, String name) {
    Path python = lab.scratch().resolve(name).resolve("bin/python");
    if (!Files.exists(python)) {
      require(
          "making a virtual environment",
          run(
              List.of(
                  base.toString(),
                  "-m",
                  "venv",
                  "--without-pip",
                  lab.scratch().resolve(name).toString())));
    }
    return python;
  }

  /** Installs into a private environment, or with {@code --target} for its kind of Python. */
  void install(Path python, List<String> options, List<String> requirements) {
    Function<List<String>, Finished> with =
        start ->
            run(
                Stream.of(start, options, List.of("--"), requirements)
                    .flatMap(List::stream)
                    .toList());
    // uv does not read pip's configuration, so pip may reach an index that it cannot.
    boolean installed =
        HostProbes.find("uv", lab.userEnvironment())
            .map(
                uv ->
                    with.apply(
                            List.of(
                                uv.toString(),
                                "pip",
                                "install",
                                "--quiet",
                                "--python",
                                python.toString()))
                        .ok())
            .orElse(false);
    if (!installed) {
      if (!Files.exists(python.resolveSibling("pip3"))) {
        require("setting up pip", run(List.of(python.toString(), "-m", "ensurepip")));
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
  }

  /** Always on this host: a cluster's nodes often reach no index. */
  private Finished run(List<String> command) {
    Path folder = lab.newRun("setup");
    return lab.runHere(lab.job(folder, command, folder, Map.of("PYTHONDONTWRITEBYTECODE", "1")));
  }

  private static void require(String doing, Finished finished) {
    if (!finished.ok()) {
      throw new Interpreter.SetupFailed(doing + " failed: " + finished.failure());
    }
  }
}
