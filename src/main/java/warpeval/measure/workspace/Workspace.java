package warpeval.measure.workspace;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.FullDisk;
import warpeval.io.Hashes;
import warpeval.io.Quoting;
import warpeval.measure.process.Finished;
import warpeval.measure.process.LeftoverProcesses;
import warpeval.measure.process.Logs;
import warpeval.measure.process.Runner;
import warpeval.measure.process.Scheduler;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Authorization;

/** An approved evaluation's scratch folder, and the means to run things in it. */
public final class Workspace {
  private static final Duration SIGN_OF_LIFE = Duration.ofSeconds(15);
  private static final String LOG = "output.log";

  private final Authorization authorization;
  private final Runner runner;
  private final Path scratch;
  private final Path target;
  private final Map<String, String> userEnvironment;
  private final Consumer<String> progress;
  private @Nullable Scheduler scheduler;
  private double secondsAside;

  public Workspace(
      Authorization authorization,
      Runner runner,
      Path scratch,
      Path target,
      Map<String, String> userEnvironment,
      Consumer<String> progress) {
    this.authorization = authorization;
    this.runner = runner;
    this.scratch = scratch;
    this.target = target;
    this.userEnvironment = userEnvironment;
    this.progress = progress;
  }

  public Authorization authorization() {
    return authorization;
  }

  public Path scratch() {
    return scratch;
  }

  public Path target() {
    return target;
  }

  public Map<String, String> userEnvironment() {
    return userEnvironment;
  }

  /** The Python side of the tool. */
  public Path tools() {
    return scratch.resolve("tools");
  }

  /** Where the target's code runs, outside a sweep. */
  public Path copies() {
    return scratch.resolve("copies");
  }

  public boolean onCluster() {
    return authorization.scope().plan().get(Plan.Part.RUNNER).equals(Optional.of("slurm"));
  }

  public Scheduler scheduler() {
    if (scheduler == null) {
      scheduler = onCluster() ? new Slurm(this) : new ThisHost(this);
    }
    return scheduler;
  }

  /** Whether a sweep of this name is with the cluster, so that the stages before it are behind. */
  public boolean hasSubmitted(String sweep) {
    return onCluster()
        && SlurmQueue.submitted(scratch).stream()
            .anyMatch(folder -> Disk.name(folder).startsWith(sweep + "."));
  }

  /** Ends what an earlier command, which was killed, left running on this host. */
  public void endLeftovers() {
    LeftoverProcesses.end(owner());
  }

  String owner() {
    return Hashes.brief(scratch.toString());
  }

  /** A new, empty folder for one process's log and other files. */
  public Path newRun(String purpose) {
    return Disk.folder(
        runs()
            .resolve(String.format(Locale.ROOT, "%03d-%s", Disk.list(runs()).size() + 1, purpose)));
  }

  /** Gives, when asked, the end of the output of each process that has run from now on. */
  public Supplier<String> outputFromNow() {
    Set<Path> earlier = Set.copyOf(Disk.list(runs()));
    return () ->
        Disk.list(runs()).stream()
            .filter(run -> !earlier.contains(run))
            .map(run -> Logs.tail(run.resolve(LOG)))
            .collect(joining("\n"));
  }

  private Path runs() {
    return scratch.resolve("runs");
  }

  public Runner.Job job(
      Path runFolder, List<String> command, Path directory, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(userEnvironment);
    // JAX would take three quarters of the card, from Warp in the same process too.
    environment.putIfAbsent("XLA_PYTHON_CLIENT_PREALLOCATE", "false");
    environment.putAll(variables);
    if (directory.startsWith(copies()) && new GpuUse(this).isKnown()) {
      environment.put(GpuUse.LOCK, authorization.scope().plan().device());
    }
    environment.put(LeftoverProcesses.VARIABLE, LeftoverProcesses.mark(owner()));
    return new Runner.Job(command, directory, environment, runFolder.resolve(LOG), false);
  }

  /** The variables that the tool set for a job. The user's own are never written to disk. */
  Map<String, String> added(Runner.Job job) {
    Map<String, String> added = new TreeMap<>(job.environment());
    added.entrySet().removeAll(userEnvironment.entrySet());
    added.remove(LeftoverProcesses.VARIABLE);
    return added;
  }

  /** Runs measured work, wherever that runs. */
  public Finished run(Runner.Job job) {
    return scheduler().run(job);
  }

  /** Notes a step that is no work of the evaluation's own, such as an install or an author's. */
  public Finished setAside(Finished finished) {
    secondsAside += finished.seconds();
    return finished;
  }

  public double secondsAside() {
    return secondsAside;
  }

  public Finished runHere(Runner.Job job) {
    long started = System.nanoTime();
    var timer = new Timer(true);
    timer.scheduleAtFixedRate(
        new TimerTask() {
          @Override
          public void run() {
            String step = Logs.tail(job.log().resolveSibling(Batch.PROGRESS)).strip();
            say(
                "… "
                    + Duration.ofNanos(System.nanoTime() - started).toSeconds()
                    + " s so far"
                    + (step.isEmpty() ? "" : ", now " + step));
          }
        },
        SIGN_OF_LIFE.toMillis(),
        SIGN_OF_LIFE.toMillis());
    try {
      Finished finished = runQuietly(job);
      if (FullDisk.holds(scratch)) {
        throw FullDisk.at(scratch);
      }
      if (!finished.ok() && FullDisk.isNamedIn(finished.tail())) {
        throw FullDisk.at("the place that " + finished.log() + " names");
      }
      return finished;
    } finally {
      timer.cancel();
    }
  }

  Finished runQuietly(Runner.Job job) {
    long started = System.nanoTime();
    int status = runner.run(authorization, job);
    return finished(status, (System.nanoTime() - started) / 1e9, job.log());
  }

  Finished finished(int status, double seconds, Path log) {
    return new Finished(status, seconds, log, Logs.tail(log));
  }

  public void say(String message) {
    progress.accept("  " + Quoting.replaceForeign(message, text -> text));
  }

  /** The folders, ahead of whatever the user has in a search-path variable. */
  public String searchPath(String variable, Stream<Path> folders) {
    return Stream.concat(
            folders.map(Path::toString), Stream.ofNullable(userEnvironment.get(variable)))
        .filter(entry -> !entry.isEmpty())
        .collect(joining(File.pathSeparator));
  }
}
