package warpeval.measure.workspace;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.LeftoverProcesses;
import warpeval.measure.process.Runner;
import warpeval.measure.process.Scheduler;

/** Slurm's commands, on the jobs of one evaluation alone. A job's folder holds its id. */
public record SlurmQueue(Workspace workspace) {
  private static final String ID_FILE = "job-id";
  private static final Set<String> ENDED =
      Set.of(
          "BOOT_FAIL",
          "CANCELLED",
          "COMPLETED",
          "DEADLINE",
          "FAILED",
          "NODE_FAIL",
          "OUT_OF_MEMORY",
          "PREEMPTED",
          "TIMEOUT",
          "GONE");

  /**
   * Slurm's commands read these as options, which would hide a job or narrow a step. Those that say
   * how to reach the controller stay.
   */
  private static final Pattern OPTION =
      Pattern.compile("(SQUEUE|SCANCEL|SRUN|SLURM(?!_CONF|_JWT|_SACK))_.*");

  /**
   * What sbatch answered.
   *
   * @param cluster the option that names the job's cluster, unless that is the local one
   */
  private record Id(String number, List<String> cluster) {}

  /** A job as the queue last showed it. One that the queue has forgotten is {@code GONE}. */
  public record Entry(Path folder, String id, String state) {
    public boolean ended() {
      return ENDED.contains(state);
    }

    boolean mayHaveFinished() {
      return state.equals("COMPLETED") || state.equals("GONE");
    }

    public String text() {
      return "Slurm job "
          + id
          + " ("
          + Disk.name(folder).replaceFirst("\\..*", "")
          + ") is "
          + state;
    }
  }

  /** The folders whose jobs have been submitted, and not yet collected. */
  public static List<Path> submitted(Path scratch) {
    return Disk.list(scratch.resolve("jobs")).stream()
        .filter(folder -> Files.exists(folder.resolve(ID_FILE)))
        .toList();
  }

  void submit(Path folder, String options, String script) {
    Disk.write(
        folder.resolve("job.sh"),
        "#!/bin/sh\nunset " + LeftoverProcesses.VARIABLE + "\n" + script + "\n");
    Finished sent = sbatch(options, "--output=slurm.log job.sh", folder);
    Matcher id = Pattern.compile("(?m)^\\d+(;.+)?$").matcher(sent.tail());
    if (!sent.ok() || !id.find()) {
      throw new Scheduler.JobLost(
          "sbatch refused the job with " + sent.failure() + ". Check --sbatch");
    }
    Disk.write(folder.resolve(ID_FILE), id.group());
  }

  /** Queues nothing. */
  boolean wouldAccept(String options) {
    return sbatch(options, "--test-only --wrap=true", workspace.scratch()).ok();
  }

  /** The user's options come first, so that ours decide what the tool depends on. */
  private Finished sbatch(String options, String rest, Path directory) {
    Map<String, String> environment = new HashMap<>(workspace.userEnvironment());
    // The first would keep sbatch from returning, and the second would make several jobs of one.
    environment.keySet().removeAll(Set.of("SBATCH_WAIT", "SBATCH_ARRAY_INX"));
    return run(
        "sbatch %s --parsable --no-requeue --export=ALL --nodes=1 --job-name=%s %s"
            .formatted(options, name(), rest),
        directory,
        environment);
  }

  /** Runs a script in the folder's job, unbound on all its cores, as a batch script is run. */
  List<String> srun(Path folder, Path script) {
    Id id = id(folder);
    String srun =
        HostProbes.find("srun", workspace.userEnvironment()).map(Path::toString).orElse("srun");
    return Stream.of(
            List.of(srun, "--jobid=" + id.number()),
            id.cluster(),
            List.of("--overlap", "--ntasks=1", "--whole", "--cpu-bind=none"),
            List.of("--export=ALL", "/bin/sh", script.toString()))
        .flatMap(List::stream)
        .toList();
  }

  /** Shell lines for what a batch script is told and a step is not. Programs size pools by it. */
  String variablesOfItsScript(Path folder) {
    Id id = id(folder);
    Finished shown = ask("squeue --noheader --Format=cpus-per-task --jobs=" + id.number(), id);
    Matcher cores = Pattern.compile("(?m)^(\\d+) *$").matcher(shown.tail());
    return cores.find() && !cores.group(1).equals("1")
        ? "export SLURM_CPUS_PER_TASK=" + cores.group(1) + "\n"
        : "";
  }

  public List<Entry> entries(List<Path> folders) {
    Map<List<String>, Optional<String>> listings = new HashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (Path folder : folders) {
      if (Files.exists(folder.resolve(ID_FILE))) {
        Id id = id(folder);
        // A controller that does not answer says nothing about the jobs.
        String state =
            listings
                .computeIfAbsent(id.cluster(), cluster -> listing(id))
                .map(listing -> stateIn(listing, id))
                .orElse("UNKNOWN");
        entries.add(new Entry(folder, id.number(), isDone(folder) ? "COMPLETED" : state));
      }
    }
    return entries;
  }

  /** Without {@code --all}, the jobs of a hidden partition are left out. */
  private Optional<String> listing(Id id) {
    return Optional.of(
            ask("squeue --all --noheader --states=all --format='%i %T' --name=" + name(), id))
        .filter(Finished::ok)
        .map(shown -> Disk.text(shown.log()));
  }

  private static String stateIn(String listing, Id id) {
    Matcher line = Pattern.compile("(?m)^" + id.number() + " (\\w+)").matcher(listing);
    return line.find() ? line.group(1) : "GONE";
  }

  private static boolean isDone(Path folder) {
    return Disk.list(folder).contains(folder.resolve(Batch.DONE));
  }

  /** The name is matched too, since Slurm gives old ids to new jobs. */
  void cancel(List<Path> folders) {
    for (Path folder : folders) {
      if (Files.exists(folder.resolve(ID_FILE)) && !isDone(folder)) {
        Id id = id(folder);
        ask("scancel --name=" + name(), id, id.number());
        Disk.delete(folder.resolve(ID_FILE));
      }
    }
  }

  private static Id id(Path folder) {
    String[] parts = Disk.text(folder.resolve(ID_FILE)).strip().split(";", 2);
    return new Id(parts[0], parts.length > 1 ? List.of("--clusters=" + parts[1]) : List.of());
  }

  private String name() {
    return "warp-eval-" + workspace.owner();
  }

  /** For the commands that deal with a job which exists. */
  static Map<String, String> withoutOptions(Map<String, String> environment) {
    Map<String, String> kept = new HashMap<>(environment);
    kept.keySet().removeIf(OPTION.asMatchPredicate());
    return kept;
  }

  /** Asks the cluster that has the job. */
  private Finished ask(String command, Id id, String... operands) {
    return run(
        Stream.concat(id.cluster().stream(), Stream.of(operands))
            .map(Quoting::shell)
            .reduce(command, (line, word) -> line + " " + word),
        workspace.scratch(),
        withoutOptions(workspace.userEnvironment()));
  }

  /** Without the mark of a stray, which the job would inherit. */
  private Finished run(String command, Path directory, Map<String, String> environment) {
    Path log =
        Disk.folder(workspace.scratch())
            .resolve(
                "slurm-"
                    + ProcessHandle.current().pid()
                    + "-"
                    + Thread.currentThread().getId()
                    + ".log");
    return workspace.runQuietly(
        new Runner.Job(List.of("/bin/sh", "-c", command), directory, environment, log, false));
  }
}
