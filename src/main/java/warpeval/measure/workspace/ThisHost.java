package warpeval.measure.workspace;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Runner;
import warpeval.measure.process.Scheduler;

/** Runs each job at once and to its end, so that none ever waits. */
record ThisHost(Workspace workspace) implements Scheduler {
  @Override
  public Finished run(Runner.Job job) {
    return workspace.runHere(job);
  }

  @Override
  public void submit(Path folder, Runner.Job job) {
    Finished finished = run(job);
    if (!finished.ok()) {
      throw new JobLost("the sweep ended with " + finished.failure());
    }
  }

  @Override
  public Optional<String> waiting(Path folder) {
    return Optional.empty();
  }

  @Override
  public boolean await(List<Path> folders, Duration most) {
    return true;
  }

  @Override
  public void cancel() {}

  @Override
  public void close() {}
}
