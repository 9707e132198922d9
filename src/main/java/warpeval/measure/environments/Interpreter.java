package warpeval.measure.environments;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.AllOrNothingFolder;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.SourceFile;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Runner;
import warpeval.measure.workspace.Batch;
import warpeval.measure.workspace.GpuUse;
import warpeval.measure.workspace.Shield;
import warpeval.measure.workspace.Workspace;

/**
 * The Python that runs the target: the user's, which is never modified, or a private one. What the
 * user's lacks is installed beside it.
 */
public final class Interpreter {
  /** A workload may set PYTHONPATH itself, which would drop the hook and the tool's packages. */
  private static final String RESTORE_PATH =
      "export PYTHONPATH=\"$WARP_EVAL_PATH${PYTHONPATH:+:$PYTHONPATH}\"";

  /**
   * A version such as {@code 2.1+cpu} or {@code 2.1.dev0} is not on the index, and holds nothing.
   */
  private static final Pattern PLAIN_PIN = Pattern.compile("[\\w-]+==\\d[\\d.]*(?:post\\d+)?");

  private static final List<String> OWN_IMPORTS = List.of("numpy", "numba", "llvmlite", "warp");

  private final Workspace workspace;
  private final Path executable;
  private final boolean owned;
  private final InstalledProject project;
  private final Shield shield;
  private final Map<String, String> activation;
  private final List<Path> beside = new ArrayList<>();

  /** The environment could not be made or extended. */
  public static class SetupFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SetupFailed(String message) {
      super(message);
    }
  }

  /** One that is {@code owned} is private, and may be installed into. */
  public Interpreter(
      Workspace workspace, Path executable, boolean owned, InstalledProject project) {
    this.workspace = workspace;
    this.executable = executable;
    this.owned = owned;
    this.project = project;
    shield = new Shield(workspace, executable);
    Path prefix = ExistingEnvironments.prefixOf(executable);
    if (!owned) {
      new AllOrNothingFolder(besideFolder()).keepIfWhole();
      beside.add(besideFolder());
      if (ExistingEnvironments.isEnvironment(prefix)) {
        shield.protectIfPossible(prefix);
      }
    }
    activation = new ActiveVariables(workspace, shield).of(executable);
    Disk.delete(launchers());
    launch("python", List.of());
    launch("python3", List.of());
    launchProgramsBeside();
  }

  /** A link would hide from a virtual environment's interpreter where it lives. */
  private void launch(String name, List<Path> script) {
    Path launcher = launchers().resolve(name);
    String command =
        Stream.concat(Stream.of(executable), script.stream())
            .map(path -> Quoting.shell(path.toString()))
            .collect(joining(" "));
    Disk.write(launcher, "#!/bin/sh\n" + RESTORE_PATH + "\nexec " + command + " \"$@\"\n");
    launcher.toFile().setExecutable(true);
  }

  private void launchProgramsBeside() {
    Disk.list(besideFolder().resolve("bin")).stream()
        .filter(program -> !Files.exists(executable.resolveSibling(Disk.name(program))))
        .forEach(program -> launch(Disk.name(program), List.of(program)));
  }

  /**
   * Installs packages with what they need.
   *
   * @param kept the versions of the packages that are there, and must stay
   * @param locked versions for those that are not
   */
  public void install(List<String> requirements, Map<String, String> kept, List<String> locked) {
    List<String> constraints =
        Stream.concat(
                kept.entrySet().stream()
                    .map(each -> each.getKey() + "==" + each.getValue())
                    .filter(PLAIN_PIN.asMatchPredicate()),
                locked.stream())
            .toList();
    if (owned) {
      new Installer(workspace, null, activation)
          .install(executable, List.of(), requirements, constraints);
      return;
    }
    Path fresh = workspace.newRun("packages");
    installIn(fresh, List.of(), requirements, constraints);
    // An installer fills a folder as if nothing were installed, and the copies would hide the
    // user's.
    Distribution.in(fresh)
        .filter(each -> kept.containsKey(each.name()))
        .forEach(Distribution::remove);
    Set<String> arriving =
        Distribution.in(fresh).map(Distribution::name).collect(Collectors.toSet());
    new AllOrNothingFolder(besideFolder())
        .fill(
            () -> {
              Distribution.in(besideFolder())
                  .filter(each -> arriving.contains(each.name()))
                  .forEach(Distribution::remove);
              Disk.copy(fresh, besideFolder());
              return besideFolder();
            });
    Disk.delete(fresh);
    launchProgramsBeside();
  }

  /** Puts large packages in a folder that evaluations share, and on this interpreter's path. */
  public void share(Path folder, List<String> requirements) {
    if (!Files.isDirectory(folder)) {
      Path partial = workspace.newRun("packages");
      installIn(partial, List.of("--no-deps"), requirements, List.of());
      Disk.folder(folder.resolveSibling(""));
      if (!partial.toFile().renameTo(folder.toFile()) && !Files.isDirectory(folder)) {
        throw new SetupFailed("the packages could not be moved to " + folder);
      }
    }
    beside.add(folder);
  }

  private void installIn(
      Path target, List<String> options, List<String> requirements, List<String> constraints) {
    var installer = new Installer(workspace);
    // The user's interpreter need not have pip, so a throwaway environment of it does the work.
    installer.install(
        owned ? executable : installer.environment(executable, "installer-" + key()),
        Stream.concat(options.stream(), Stream.of("--target", target.toString())).toList(),
        requirements,
        constraints);
  }

  /** Where to note that a requirement was installed, so that the note goes when the packages go. */
  public Path receiptFor(String requirement) {
    Path holder = owned ? ExistingEnvironments.prefixOf(executable) : besideFolder();
    return holder.resolve(".installed-" + Hashes.brief(requirement));
  }

  public InstalledProject project() {
    return project;
  }

  /** This interpreter with the given arguments, as a job whose log goes into the run's folder. */
  public Runner.Job job(
      Path runFolder, List<String> arguments, Path directory, Map<String, String> variables) {
    return shielded(ownJob(runFolder, arguments, directory, variables));
  }

  /** The same, for a job that runs none of the target's code in its own process. */
  public Runner.Job ownJob(
      Path runFolder, List<String> arguments, Path directory, Map<String, String> variables) {
    List<String> command =
        Stream.concat(Stream.of(executable.toString()), arguments.stream()).toList();
    return workspace.job(
        Disk.folder(runFolder), command, directory, variables(List.of(), variables));
  }

  /**
   * Where nothing keeps writes from the user's environment, installers are sent elsewhere: pip to a
   * folder, and the projects' tools to an environment that only reads the user's.
   */
  private Map<String, String> withInstallsDiverted(Map<String, String> variables) {
    if (owned || activation.isEmpty() || shield.stands()) {
      return variables;
    }
    Path standIn = new Installer(workspace).environment(executable, "stand-in-" + key());
    String reading =
        new SitePackages(executable)
            .roots()
            .map(site -> "import site; site.addsitedir(" + Json.tree(site.toString()) + ")\n")
            .collect(joining());
    new SitePackages(standIn)
        .roots()
        .forEach(site -> Disk.write(site.resolve("users.pth"), reading));
    Map<String, String> all =
        new HashMap<>(ProjectTools.pointedAt(ExistingEnvironments.prefixOf(standIn)));
    all.put("PIP_TARGET", workspace.scratch().resolve("diverted-installs").toString());
    all.putAll(variables);
    return all;
  }

  /** A shell command in which {@code python} is this interpreter. */
  public Runner.Job shellJob(
      Path runFolder,
      String command,
      Path directory,
      List<Path> firstOnPath,
      Map<String, String> variables) {
    return shielded(
        workspace.job(
            runFolder,
            List.of("/bin/sh", "-c", command),
            directory,
            variables(firstOnPath, withInstallsDiverted(variables))));
  }

  private Runner.Job shielded(Runner.Job job) {
    Path owner = job.directory().equals(workspace.scratch()) ? job.log() : job.directory();
    return job.running(shield.around(job.command(), owner));
  }

  public Shield shield() {
    return shield;
  }

  private Map<String, String> variables(List<Path> firstOnPath, Map<String, String> extra) {
    Map<String, String> variables = new HashMap<>(activation);
    variables.putAll(ProjectTools.onlyRunning());
    variables.putAll(extra);
    Path prefix = ExistingEnvironments.prefixOf(executable);
    if (!owned && ExistingEnvironments.isEnvironment(prefix)) {
      variables.put("WARP_EVAL_READ_ONLY", Disk.real(prefix).toString());
    }
    variables.put(
        "WARP_EVAL_ORIGINALS",
        workspace.target() + File.pathSeparator + PrivateEnvironment.project(workspace));
    variables.put(
        "PATH",
        workspace.searchPath("PATH", Stream.of(launchers(), executable.resolveSibling(""))));
    String path =
        workspace.searchPath(
            "PYTHONPATH",
            Stream.of(firstOnPath, List.of(workspace.tools()), beside).flatMap(List::stream));
    variables.put("PYTHONPATH", path);
    variables.put("WARP_EVAL_PATH", path);
    // Compiled files go to the scratch folder, never into the interpreter or the report.
    variables.put("PYTHONPYCACHEPREFIX", bytecode().toString());
    variables.put("PYTHONDONTWRITEBYTECODE", "");
    variables.put("WARP_CACHE_PATH", cache("WARP_CACHE_PATH", "kernels").toString());
    variables.put("WARP_EVAL_SOURCES", SourceFile.in(workspace.scratch()).toString());
    variables.put(NumbaCaches.VARIABLE, new NumbaCaches(workspace).folder().toString());
    variables.put("WARP_EVAL_COMMIT", workspace.authorization().scope().commit());
    return variables;
  }

  /**
   * Gives a new copy of the target the compiled files of an old one, so that no run pays for them.
   */
  public void shareBytecode(Path from, Path to) {
    if (Files.isDirectory(bytecodeOf(from)) && !Files.exists(bytecodeOf(to))) {
      Disk.copy(bytecodeOf(from), bytecodeOf(to));
    }
  }

  private Path bytecodeOf(Path folder) {
    return bytecode().resolve(requireNonNull(folder.getRoot()).relativize(folder));
  }

  /**
   * Starts the scratch folder's caches from those of the installed packages, so that a first run
   * compiles no more than the user's does. Python replaces a link, and never writes through it.
   */
  public void inheritCaches(Collection<String> imported) {
    var packages = new SitePackages(executable);
    new NumbaCaches(workspace).seed(packages);
    if (!bytecode().startsWith(workspace.scratch())) {
      return;
    }
    for (Path sources :
        packages.folders(name -> imported.contains(name) || OWN_IMPORTS.contains(name))) {
      Path theirs = sources.resolve("__pycache__");
      Path ours = bytecodeOf(sources);
      if (Files.isReadable(theirs) && !Files.exists(ours)) {
        Disk.folder(ours);
        Disk.list(theirs).stream()
            .filter(file -> Disk.name(file).endsWith(".pyc"))
            .forEach(
                file ->
                    Disk.unchecked(
                        () -> Files.createSymbolicLink(ours.resolve(Disk.name(file)), file)));
      }
    }
  }

  /** Gives a new copy what Numba has compiled of the same code, for the user or in other copies. */
  public void shareCompiledCode(Path copy, Collection<String> paths, Map<String, byte[]> changes) {
    new NumbaCaches(workspace).link(copy, paths, changes);
  }

  private Path bytecode() {
    return cache("PYTHONPYCACHEPREFIX", "bytecode");
  }

  /** A cache that the user has named is used, and spares each evaluation from filling its own. */
  private Path cache(String variable, String name) {
    return Optional.ofNullable(workspace.userEnvironment().get(variable))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElse(workspace.scratch().resolve(name));
  }

  /** Runs a step that is no part of a sweep. */
  public Finished run(Runner.Job job) {
    String device = job.environment().get(GpuUse.LOCK);
    if (device == null) {
      return workspace.run(job);
    }
    Stream<String> locker =
        Stream.of(
            executable.toString(),
            "-I",
            workspace.tools().resolve("warp_eval/sweep/locked.py").toString(),
            device,
            String.valueOf(workspace.authorization().scope().plan().timeout()),
            job.log().resolveSibling(Batch.PROGRESS).toString());
    return workspace.run(job.timingItself(Stream.concat(locker, job.command().stream()).toList()));
  }

  public Workspace workspace() {
    return workspace;
  }

  private Path launchers() {
    return workspace.scratch().resolve("bin");
  }

  private Path besideFolder() {
    return workspace.scratch().resolve("beside-" + key());
  }

  /** What was put beside one interpreter, under one {@code --with}, is not for another. */
  private String key() {
    return Hashes.brief(executable.toString() + workspace.authorization().scope().plan().added());
  }
}
