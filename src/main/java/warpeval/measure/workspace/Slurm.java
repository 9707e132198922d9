package warpeval.measure.workspace;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.io.UserError;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.OnStop;
import warpeval.measure.process.Runner;
import warpeval.measure.process.Scheduler;

/**
 * Runs measured work as Slurm jobs on a shared file system. Each sweep is a job of its own. The
 * short steps between them share one allocation, so that they queue once and use one node.
 */
final class Slurm implements Scheduler {
  private static final Duration FIRST_POLL = Duration.ofMillis(500);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(20);
  private static final Duration RENEWAL = Duration.ofSeconds(30);

  /** The allocation ends by itself soon after the tool stops renewing this file. */
  private static final String HOLD = "while [ -n \"$(find lease -mmin -3)\" ]; do sleep 5; done";

  private final Workspace workspace;
  private final SlurmQueue queue;
  private final SharedFiles files;
  private final Duration longestDelay;
  private final Path allocation;
  private final OnStop onStop;
  private @Nullable Timer renewal;
  private @Nullable String options;
  private String variables = "";

  Slurm(Workspace workspace) {
    this(workspace, SharedFiles.LONGEST_DELAY);
  }

  /** {@code longestDelay} is how long a node's file may take to show on this host. */
  Slurm(Workspace workspace, Duration longestDelay) {
    if (HostProbes.find("sbatch", workspace.userEnvironment()).isEmpty()) {
      throw new UserError(
          "--runner slurm needs sbatch on PATH. Run on a login node, or `resume --runner local`.");
    }
    this.workspace = workspace;
    this.longestDelay = longestDelay;
    queue = new SlurmQueue(workspace);
    files = new SharedFiles(workspace);
    allocation = workspace.scratch().resolve("jobs/steps");
    onStop = new OnStop(this::cancel);
  }

  @Override
  public Finished run(Runner.Job job) {
    allocate();
    var step = new SlurmStep(job.log());
    Path script = step.script(variables + files.listing(step.folder()), shellLine(job));
    List<String> command = queue.srun(allocation, script);
    Runner.Job srun = workspace.job(step.folder(), command, workspace.scratch(), Map.of());
    Finished ran =
        workspace.runHere(
            new Runner.Job(
                command,
                srun.directory(),
                SlurmQueue.withoutOptions(srun.environment()),
                srun.log(),
                job.timesItself()));
    if (ran.status() == Runner.TIMED_OUT) {
      release();
      return ran;
    }
    Optional<Finished> ending = ran.ok() ? step.ending() : Optional.empty();
    if (ending.isEmpty()) {
      String fate = queue.entries(List.of(allocation)).get(0).text();
      release();
      throw new JobLost(fate + ", and a step in it ended with " + ran.failure());
    }
    files.list(step.folder());
    return ending.get();
  }

  private void allocate() {
    if (renewal != null) {
      return;
    }
    queue.cancel(List.of(allocation));
    Path lease = allocation.resolve("lease");
    Disk.write(lease, "");
    renewal = new Timer(true);
    renewal.schedule(
        new TimerTask() {
          @Override
          public void run() {
            lease.toFile().setLastModified(System.currentTimeMillis());
          }
        },
        0,
        RENEWAL.toMillis());
    try {
      queue.submit(allocation, options(), HOLD);
      poll(
          List.of(allocation),
          entry -> entry.ended() || entry.state().equals("RUNNING"),
          Duration.ofDays(365));
      variables = queue.variablesOfItsScript(allocation);
    } catch (RuntimeException refused) {
      release();
      throw refused;
    }
  }

  /** Chosen once, so that the steps and the sweeps get the same cores. */
  private String options() {
    if (options == null) {
      options = new SlurmCores(workspace, queue).options();
    }
    return options;
  }

  private void release() {
    if (renewal != null) {
      renewal.cancel();
      renewal = null;
      queue.cancel(List.of(allocation));
    }
  }

  @Override
  public void submit(Path folder, Runner.Job job) {
    String log = Quoting.shell(job.log().toString());
    queue.submit(folder, options(), files.listing(folder) + shellLine(job) + " >" + log + " 2>&1");
  }

  /** Only what the tool adds is written down: the user's own variables travel with the job. */
  private String shellLine(Runner.Job job) {
    Stream<String> variables =
        workspace.added(job).entrySet().stream().map(each -> each.getKey() + "=" + each.getValue());
    return "cd %s && env %s"
        .formatted(
            Quoting.shell(job.directory().toString()),
            Stream.concat(variables, job.command().stream())
                .map(Quoting::shell)
                .collect(joining(" ")));
  }

  @Override
  public Optional<String> waiting(Path folder) {
    Optional<SlurmQueue.Entry> entry = queue.entries(List.of(folder)).stream().findFirst();
    if (entry.isEmpty()) {
      return Optional.empty();
    }
    Duration patience = entry.get().mayHaveFinished() ? longestDelay : Duration.ZERO;
    if (files.shows(folder.resolve(Batch.DONE), patience)) {
      files.list(folder);
      return Optional.empty();
    }
    if (entry.get().ended()) {
      // The next job may get another node, so nothing of this one can be kept.
      Path kept = folder.resolveSibling("lost-" + entry.get().id());
      queue.cancel(List.of(folder));
      Disk.delete(kept);
      Disk.unchecked(() -> Files.move(folder, kept));
      throw new JobLost(entry.get().text() + " and did not finish (its files: " + kept + ")");
    }
    return entry.map(SlurmQueue.Entry::text);
  }

  @Override
  public boolean await(List<Path> folders, Duration most) {
    // The sweeps may need the very GPU that the steps hold.
    release();
    return poll(folders, SlurmQueue.Entry::ended, most);
  }

  private boolean poll(List<Path> folders, Predicate<SlurmQueue.Entry> ready, Duration most) {
    long start = System.nanoTime();
    String said = "";
    while (true) {
      List<SlurmQueue.Entry> entries = queue.entries(folders);
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (entries.stream().allMatch(ready) || waited.compareTo(most) >= 0) {
        return entries.stream().allMatch(ready);
      }
      String now = entries.stream().map(SlurmQueue.Entry::text).collect(joining("; "));
      if (!now.equals(said) || waited.compareTo(LONGEST_POLL.multipliedBy(10)) > 0) {
        workspace.say(now);
      }
      said = now;
      try {
        Thread.sleep(
            Math.min(FIRST_POLL.plus(waited.dividedBy(10)).toMillis(), LONGEST_POLL.toMillis()));
      } catch (InterruptedException stopped) {
        throw OnStop.interrupted(stopped);
      }
    }
  }

  @Override
  public void cancel() {
    queue.cancel(SlurmQueue.submitted(workspace.scratch()));
  }

  @Override
  public void close() {
    onStop.withdraw();
    release();
  }
}
