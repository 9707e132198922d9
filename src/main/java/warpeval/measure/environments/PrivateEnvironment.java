package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.AllOrNothingFolder;
import warpeval.io.Disk;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;
import warpeval.measure.workspace.Shield;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.VersionRange;

/** Builds the target's environment in the scratch folder, from a copy of the target. */
public final class PrivateEnvironment {
  private static final String FOLDER = "environment";

  private final Workspace workspace;
  private final Setup setup;
  private final Setup.Build build;
  private final Shield shield;

  /**
   * What pip is told besides the preview's list.
   *
   * @param requirements the list, with Warp narrowed to this GPU
   * @param readsManifest whether it reads the requirements file itself
   * @param resolvesProject whether it may install what the project's own metadata asks for
   * @param compiles whether the project is useless unless it builds
   */
  public record ForPip(
      List<String> requirements,
      List<String> constraints,
      boolean readsManifest,
      boolean resolvesProject,
      boolean compiles) {}

  public PrivateEnvironment(Workspace workspace, Setup setup) {
    this.workspace = workspace;
    this.setup = setup;
    build = setup.built().orElseThrow();
    shield =
        new Shield(
            workspace,
            HostProbes.findPython(workspace.userEnvironment()).orElse(Path.of("python3")));
  }

  /** The copy of the target that the project is installed from. */
  public static Path project(Workspace workspace) {
    return workspace.scratch().resolve("project");
  }

  public Shield shield() {
    return shield;
  }

  public Path python() {
    return environment().resolve("bin/python");
  }

  private Path environment() {
    return setup.kind() == Setup.Kind.PIXI
        ? manifestFolder().resolve(".pixi/envs/default")
        : workspace.scratch().resolve(FOLDER);
  }

  private Path manifestFolder() {
    return project(workspace).resolve(setup.source().replaceFirst("[^/]*$", ""));
  }

  /** Whether an earlier command built this very one, to its end. */
  public boolean isBuilt() {
    return new AllOrNothingFolder(environment()).keepIfWhole()
        && Files.exists(python())
        && Files.exists(mark())
        && Disk.text(mark()).equals(identity());
  }

  public void markBuilt() {
    Disk.write(mark(), identity());
  }

  /** pip has to choose the other versions together with those that the user adds. */
  private String identity() {
    return setup + (isByPip() ? workspace.authorization().scope().plan().added().toString() : "");
  }

  private Path mark() {
    return workspace.scratch().resolve(FOLDER + ".built");
  }

  /** Leaves an empty one, unless the tool makes it itself. */
  public void begin() {
    Disk.delete(mark());
    Disk.delete(environment());
    if (setup.kind() != Setup.Kind.PIXI && setup.kind() != Setup.Kind.CONDA) {
      makeEmpty();
    }
  }

  private void makeEmpty() {
    VersionRange range = VersionRange.of(build.python());
    if (build.pythonIsTooOld()) {
      throw new NoSuchPython(
          "the target declares Python %s, and the tool needs %s or later"
              .formatted(range, Setup.OLDEST_PYTHON));
    }
    Optional<Path> base =
        HostProbes.findPython(workspace.userEnvironment())
            .filter(usual -> serves(usual, range))
            .or(() -> new Pythons(workspace.userEnvironment()).in(range).findFirst());
    if (base.isPresent()) {
      new Installer(workspace).environment(base.get(), FOLDER);
      return;
    }
    String wanted = build.python().isEmpty() ? ">=" + Setup.OLDEST_PYTHON : build.python();
    String why =
        new ProjectTools(workspace.userEnvironment())
            .find(Setup.Kind.UV)
            .map(
                uv ->
                    run(
                        List.of(uv.toString(), "venv", "--no-project", "--python", wanted, FOLDER),
                        workspace.scratch(),
                        Map.of()))
            .map(
                fetch ->
                    fetch.ok() ? "" : ", and uv could not fetch one: " + fetch.installerFailure())
            .orElse(", and no uv to fetch one");
    if (!why.isEmpty()) {
      throw new NoSuchPython("this host has no Python " + wanted + why);
    }
  }

  /** The host lacks the Python that the target declares, or the tool cannot run in it. */
  public static final class NoSuchPython extends Interpreter.SetupFailed {
    private static final long serialVersionUID = 1L;

    NoSuchPython(String message) {
      super(message);
    }
  }

  private boolean serves(Path python, VersionRange range) {
    Finished asked =
        run(
            List.of(python.toString(), "-c", "import sys; print('%d.%d' % sys.version_info[:2])"),
            workspace.scratch(),
            Map.of());
    return asked.ok() && Pythons.serves(range, asked.tail().strip());
  }

  public boolean isByPip() {
    return setup.kind() == Setup.Kind.PIP || setup.kind() == Setup.Kind.LATEST;
  }

  public void fill(ForPip pip) {
    if (!isByPip()) {
      runTool();
    }
    var installer =
        new Installer(workspace, shield, new ActiveVariables(workspace, shield).of(python()));
    if (isByPip() && pip.readsManifest()) {
      installer.install(
          python(),
          setup.source(),
          List.of("-r", "./" + Disk.name(Path.of(setup.source()))),
          List.of(),
          manifestFolder());
    }
    if (!pip.requirements().isEmpty()) {
      installer.install(python(), List.of(), pip.requirements(), pip.constraints());
    }
    if (isByPip() || setup.kind() == Setup.Kind.CONDA) {
      build.projects().forEach(folder -> installProject(folder, installer, pip));
    }
  }

  private void runTool() {
    String name = setup.kind().words();
    Path program =
        new ProjectTools(workspace.userEnvironment())
            .find(setup.kind())
            .orElseThrow(() -> new Interpreter.SetupFailed(name + " is no longer on PATH"));
    Finished finished =
        run(
            Stream.concat(
                    Stream.of(program.toString()),
                    ProjectTools.arguments(setup, environment()).stream())
                .toList(),
            manifestFolder(),
            Files.exists(environment()) ? ProjectTools.pointedAt(environment()) : Map.of());
    if (!finished.ok()) {
      throw new Interpreter.SetupFailed(name + " failed: " + finished.installerFailure());
    }
    if (!Files.exists(python())) {
      throw new Interpreter.SetupFailed(name + " installed no Python from " + setup.source());
    }
  }

  /** Many projects are only ever run from their root, and their packaging does not work. */
  private void installProject(String folder, Installer installer, ForPip pip) {
    try {
      installer.install(
          python(),
          folder.equals(".") ? "the project" : "the project in " + folder,
          pip.resolvesProject() ? List.of("./" + folder) : List.of("--no-deps", "./" + folder),
          pip.constraints(),
          project(workspace));
    } catch (Interpreter.SetupFailed failed) {
      if (pip.compiles() || pip.resolvesProject()) {
        throw failed;
      }
      workspace.say(failed.getMessage() + ". Its files are used as they are.");
    }
  }

  private Finished run(List<String> command, Path directory, Map<String, String> variables) {
    return new Installer(workspace, shield, variables).run(command, directory);
  }
}
