package warpeval.measure.python;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.environments.Interpreter;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Runner;
import warpeval.measure.workspace.GpuUse;
import warpeval.measure.workspace.Workspace;

/** Runs the user's commands in a scratch copy, with seams wrapped from outside. */
public final class Workload {

  private static final String OPERATION = "workload";

  private final Interpreter interpreter;
  private final Path copy;
  private final Map<String, String> variables;
  private final Scope scope;
  private final @Nullable Visitor visitor;
  private final @Nullable Results results;

  /** What a pass does besides timing its sites. */
  public enum Mode {
    /** Samples the stacks and the memory. */
    SAMPLE,
    CAPTURE,
    /** Looks for a host fallback. */
    CENSUS,
    TIME,
    FLOOR,
    /** See {@link #visiting}. */
    VISIT
  }

  /** A function to wrap, and the folder for its captures. */
  public record Site(String id, String path, String symbol, int line, String store) {}

  /**
   * What every run of one evaluation has in common, whichever seams it watches.
   *
   * @param seams those that the census took in
   * @param window after how many calls of one of them the run is stopped
   */
  public record Scope(List<Site> seams, @Nullable Integer window) {}

  /**
   * Where a run's output and files are kept. It draws its random numbers from the seed.
   *
   * @param racingClocks whether the target's own code sees time pass far too fast
   */
  public record Results(String folder, long seed, boolean racingClocks) {}

  /** The request for a Python module's {@code StandIn}, which takes the calls of a site. */
  public interface StandIn {
    String module();
  }

  private record Visitor(String module, StandIn request) {}

  private record Pass(
      String mode,
      String command,
      String scratch,
      String root,
      String observations,
      List<Site> seams,
      List<Site> scope,
      @Nullable Integer window,
      @Nullable Visitor visitor,
      @Nullable Results results)
      implements Request<WorkloadRun.Reply> {
    @Override
    public String operation() {
      return OPERATION;
    }

    @Override
    public Class<WorkloadRun.Reply> replyType() {
      return WorkloadRun.Reply.class;
    }
  }

  public Workload(Interpreter interpreter, Path copy, Map<String, String> variables, Scope scope) {
    this(interpreter, copy, variables, scope, null, null);
  }

  private Workload(
      Interpreter interpreter,
      Path copy,
      Map<String, String> variables,
      Scope scope,
      @Nullable Visitor visitor,
      @Nullable Results results) {
    this.results = results;
    this.interpreter = interpreter;
    this.copy = copy;
    this.variables = variables;
    this.scope = scope;
    this.visitor = visitor;
  }

  /** For a pass in which the stand-in takes the first site's calls. */
  public Workload visiting(StandIn standIn) {
    return new Workload(
        interpreter, copy, variables, scope, new Visitor(standIn.module(), standIn), results);
  }

  public Workload keeping(Results kept) {
    return new Workload(interpreter, copy, variables, scope, visitor, kept);
  }

  public WorkloadRun run(String command, Mode mode, List<Site> sites) {
    Path folder = interpreter.workspace().newRun("workload-" + nameOf(mode));
    Runner.Job job = job(folder, command, mode, sites);
    // Every route has one of these passes before any that is timed.
    if (mode == Mode.SAMPLE || mode == Mode.CAPTURE || mode == Mode.VISIT) {
      boolean canStartAgain = mode != Mode.VISIT && variables.isEmpty();
      job = watchedForGpuUse(job, canStartAgain);
    }
    return read(folder, interpreter.run(job));
  }

  /** Prepares a run in its own folder. Nothing in it needs the engine until {@link #read}. */
  public Runner.Job job(Path folder, String command, Mode mode, List<Site> sites) {
    var request =
        new Pass(
            nameOf(mode),
            command,
            interpreter.workspace().scratch().toString(),
            copy.toString(),
            Disk.folder(folder.resolve("observations")).toString(),
            sites,
            scope.seams(),
            scope.window(),
            visitor,
            results);
    String supervised =
        "exec python -S -m warp_eval.profile.supervisor %s %s"
            .formatted(
                Quoting.shell(PythonSide.write(folder, request).toString()),
                Quoting.shell(folder.resolve(PythonSide.REPLY).toString()));
    List<Path> path = new ArrayList<>(importRoots());
    path.add(0, interpreter.workspace().tools().resolve("warp_eval/profile/startup"));
    return interpreter.shellJob(folder, supervised, copy, path, variables);
  }

  /** The time is that of the command alone, without the start of its supervisor. */
  public static WorkloadRun read(Path folder, Finished finished) {
    Path file = folder.resolve(PythonSide.REPLY);
    if (!Files.exists(file)) {
      return new WorkloadRun(finished, false, null, List.of(), List.of(), 0, null);
    }
    WorkloadRun.Reply seen = PythonSide.read(file, OPERATION, WorkloadRun.Reply.class);
    return new WorkloadRun(
        new Finished(finished.status(), seen.seconds(), finished.log(), finished.tail()),
        seen.windowClosed(),
        seen.peakBytes(),
        seen.processes(),
        seen.stacks(),
        seen.unobservedS(),
        seen.device());
  }

  /** Runs a command to its end, with nothing wrapped and the copy ahead of installed packages. */
  public Finished check(String command) {
    Path folder = interpreter.workspace().newRun("check");
    var unbounded = new Workload(interpreter, copy, variables, new Scope(scope.seams(), null));
    return interpreter.run(unbounded.job(folder, command, Mode.TIME, List.of()));
  }

  private static String nameOf(Mode mode) {
    return mode.name().toLowerCase(Locale.ROOT);
  }

  private List<Path> importRoots() {
    Path source = copy.resolve("src");
    boolean sourceLayout =
        Files.isDirectory(source) && !Files.exists(source.resolve("__init__.py"));
    return Stream.concat(
            sourceLayout ? Stream.of(copy, source) : Stream.of(copy),
            interpreter.project().importRoots().stream().map(copy::resolve))
        .distinct()
        .toList();
  }

  /** A job that {@code canStartAgain} is ended if it turns to a GPU that is locked. */
  private Runner.Job watchedForGpuUse(Runner.Job job, boolean canStartAgain) {
    if (job.environment().containsKey(GpuUse.LOCK)) {
      return job;
    }
    Workspace workspace = interpreter.workspace();
    List<String> arguments =
        List.of(
            "-I",
            workspace.tools().resolve("warp_eval/sweep/watched.py").toString(),
            workspace.authorization().scope().plan().device(),
            new GpuUse(workspace).mark().toString(),
            canStartAgain ? "give-way" : "go-on");
    Runner.Job watcher =
        interpreter.ownJob(job.log().resolveSibling(""), arguments, job.directory(), Map.of());
    return job.running(Stream.concat(watcher.command().stream(), job.command().stream()).toList());
  }
}
