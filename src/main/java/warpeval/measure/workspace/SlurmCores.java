package warpeval.measure.workspace;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import warpeval.protocol.plan.Sbatch;

/** Slurm gives a job one core unless it is asked for more, and that would flatter Warp. */
record SlurmCores(Workspace workspace, SlurmQueue queue) {
  private static final String ADVICE =
      ". Baselines are timed on the job's cores: name production's with --cpus-per-task";

  /** The user's options for sbatch, with cores if they name none. */
  String options() {
    Sbatch given = Sbatch.of(workspace.authorization().scope().plan());
    if (given.namesCores()
        || Stream.of("SBATCH_CPUS_PER_GPU", "SBATCH_EXCLUSIVE")
            .anyMatch(workspace.userEnvironment()::containsKey)) {
      return given.options();
    }
    int cores =
        IntStream.iterate(Sbatch.USUAL_CORES, count -> count > 1, count -> count / 2)
            .filter(count -> queue.wouldAccept(atLeast(count, given)))
            .findFirst()
            .orElse(1);
    if (cores == 1) {
      workspace.say("--sbatch names no cores, and Slurm takes no request for several" + ADVICE);
      return given.options();
    }
    workspace.say("--sbatch names no cores, so each job asks for at least " + cores + ADVICE);
    return atLeast(cores, given);
  }

  /** A least number, so that a site's larger default stands. */
  private static String atLeast(int cores, Sbatch given) {
    return "--mincpus=" + cores + " " + given.options();
  }
}
