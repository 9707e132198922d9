package warpeval.measure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Quoting;

/**
 * The Python that runs the target: the user's, which is never modified, or a private one. What the
 * user's lacks is installed beside it.
 */
public final class Interpreter {
  /** A workload may set PYTHONPATH itself, which would drop the hook and the tool's packages. */
  private static final String RESTORE_PATH =
      "export PYTHONPATH=\"$WARP_EVAL_PATH${PYTHONPATH:+:$PYTHONPATH}\"";

  private final Lab lab;
  private final Path executable;
  private final boolean owned;
  private final List<Path> beside = new ArrayList<>();

  /** The environment could not be made or extended. */
  public static final class SetupFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SetupFailed(String message) {
      super(message);
    }
  }

  private Interpreter(Lab lab, Path executable, boolean owned) {
    this.lab = lab;
    this.executable = executable;
    this.owned = owned;
    if (!owned) {
      beside.add(besideFolder());
    }
    for (String name : List.of("python", "python3")) {
      // A link would hide from a virtual environment's interpreter where it lives.
      Path launcher = launchers().resolve(name);
      Disk.write(
          launcher,
          "#!/bin/sh\n"
              + RESTORE_PATH
              + "\nexec "
              + Quoting.shell(executable.toString())
              + " \"$@\"\n");
      launcher.toFile().setExecutable(true);
    }
  }

  public static Interpreter given(Lab lab, Path executable) {
    return new Interpreter(lab, executable, false);
  }

  public static Interpreter buildPrivate(Lab lab, List<String> requirements) {
    Path base =
        HostProbes.findPython(lab.userEnvironment())
            .orElseThrow(
                () -> new SetupFailed("there is no python3 on PATH to build an environment from"));
    var interpreter = new Interpreter(lab, virtualEnvironment(lab, base, "environment"), true);
    interpreter.install(requirements);
    return interpreter;
  }

  private static Path virtualEnvironment(Lab lab, Path base, String name) {
    Path folder = lab.scratch().resolve(name);
    if (!Files.exists(folder.resolve("bin/pip"))) {
      setUp(
          lab,
          "making a virtual environment",
          List.of(base.toString(), "-m", "venv", folder.toString()));
    }
    return folder.resolve("bin/python");
  }

  public void install(List<String> requirements) {
    pip(
        owned ? List.of() : List.of("--no-deps", "--target", besideFolder().toString()),
        requirements);
  }

  /** Puts large packages in a folder that evaluations share, and on this interpreter's path. */
  public void share(Path folder, List<String> requirements) {
    if (!Files.isDirectory(folder)) {
      Path partial = lab.newRun("packages");
      pip(List.of("--no-deps", "--target", partial.toString()), requirements);
      Disk.folder(folder.resolveSibling(""));
      if (!partial.toFile().renameTo(folder.toFile()) && !Files.isDirectory(folder)) {
        throw new SetupFailed("the packages could not be moved to " + folder);
      }
    }
    beside.add(folder);
  }

  private void pip(List<String> options, List<String> requirements) {
    // The user's interpreter need not have pip, so a throwaway environment of it does the work.
    Path python = owned ? executable : virtualEnvironment(lab, executable, "installer");
    List<String> command =
        new ArrayList<>(
            List.of(
                python.toString(),
                "-m",
                "pip",
                "install",
                "--quiet",
                "--disable-pip-version-check"));
    command.addAll(options);
    command.add("--");
    command.addAll(requirements);
    setUp(lab, "installing " + String.join(", ", requirements), command);
  }

  private static void setUp(Lab lab, String doing, List<String> command) {
    Path folder = lab.newRun("setup");
    Finished finished = lab.run(folder, command, folder, Map.of("PYTHONDONTWRITEBYTECODE", "1"));
    if (!finished.ok()) {
      throw new SetupFailed(doing + " failed: " + finished.failure());
    }
  }

  /** Runs this interpreter with the given arguments. */
  public Finished run(
      String purpose, List<String> arguments, Path directory, Map<String, String> variables) {
    return run(lab.newRun(purpose), arguments, directory, variables);
  }

  Finished run(
      Path runFolder, List<String> arguments, Path directory, Map<String, String> variables) {
    List<String> command =
        Stream.concat(Stream.of(executable.toString()), arguments.stream()).toList();
    return lab.run(runFolder, command, directory, variables(List.of(), variables));
  }

  /** Runs a shell command in which {@code python} is this interpreter. */
  Finished shell(
      Path runFolder,
      String command,
      Path directory,
      List<Path> firstOnPath,
      Map<String, String> variables) {
    return lab.run(shellJob(runFolder, command, directory, firstOnPath, variables));
  }

  Runner.Job shellJob(
      Path runFolder,
      String command,
      Path directory,
      List<Path> firstOnPath,
      Map<String, String> variables) {
    return lab.job(
        runFolder, List.of("/bin/sh", "-c", command), directory, variables(firstOnPath, variables));
  }

  private Map<String, String> variables(List<Path> firstOnPath, Map<String, String> extra) {
    Map<String, String> variables = new HashMap<>(extra);
    variables.put(
        "PATH", lab.searchPath("PATH", Stream.of(launchers(), executable.resolveSibling(""))));
    String path =
        lab.searchPath(
            "PYTHONPATH",
            Stream.of(firstOnPath, List.of(lab.tools()), beside).flatMap(List::stream));
    variables.put("PYTHONPATH", path);
    variables.put("WARP_EVAL_PATH", path);
    // Compiled files go to the scratch folder, never into the interpreter or the report.
    variables.put("PYTHONPYCACHEPREFIX", lab.scratch().resolve("bytecode").toString());
    variables.put("PYTHONDONTWRITEBYTECODE", "");
    variables.put("WARP_CACHE_PATH", lab.scratch().resolve("kernels").toString());
    variables.put("WARP_EVAL_COMMIT", lab.authorization().scope().commit());
    return variables;
  }

  public Lab lab() {
    return lab;
  }

  private Path launchers() {
    return lab.scratch().resolve("bin");
  }

  private Path besideFolder() {
    return lab.scratch().resolve("beside-" + Hashes.brief(executable.toString()));
  }
}
