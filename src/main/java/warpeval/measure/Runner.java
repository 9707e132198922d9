package warpeval.measure;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import warpeval.protocol.Authorization;

/** Starts processes. Nothing else in the tool does, {@link HostProbes} aside. */
public interface Runner {
  /**
   * One process to run.
   *
   * @param environment all of its variables
   * @param log takes its standard output and error
   */
  record Job(List<String> command, Path directory, Map<String, String> environment, Path log) {}

  /** Runs the job to its end and returns its exit status. */
  int run(Authorization authorization, Job job);
}
