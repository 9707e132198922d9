package warpeval.measure;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import warpeval.protocol.Authorization;

/** Starts processes. Nothing else in the tool does, {@link HostProbes} aside. */
public interface Runner {
  /** The status of a job that was ended at the time limit, as timeout(1) has it. */
  int TIMED_OUT = 124;

  /**
   * One process to run.
   *
   * @param environment all of its variables
   * @param log takes its standard output and error
   */
  record Job(List<String> command, Path directory, Map<String, String> environment, Path log) {
    /** A sweep is many runs, and times each of them out by itself. */
    boolean limited() {
      return !command.contains(Batch.MODULE);
    }
  }

  /** Runs the job to its end and returns its exit status. */
  int run(Authorization authorization, Job job);
}
