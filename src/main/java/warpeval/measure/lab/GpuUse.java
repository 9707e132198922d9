package warpeval.measure.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.measure.process.Runner;

/**
 * Whether the target uses a GPU without Warp's patch. Runs are watched until one loads CUDA's
 * driver, and all later ones take the GPU's lock. Work on the host alone never waits for it.
 */
public record GpuUse(Lab lab) {
  public boolean isKnown() {
    return Files.exists(mark());
  }

  /** A job that {@code canStartAgain} is ended if it turns to a GPU that is locked. */
  public Runner.Job watching(Interpreter interpreter, Runner.Job job, boolean canStartAgain) {
    if (job.environment().containsKey(Interpreter.LOCK)) {
      return job;
    }
    List<String> arguments =
        List.of(
            "-I",
            lab.tools().resolve("warp_eval/sweep/watched.py").toString(),
            lab.authorization().scope().plan().device(),
            mark().toString(),
            canStartAgain ? "give-way" : "go-on");
    Runner.Job watcher =
        interpreter.ownJob(job.log().resolveSibling(""), arguments, job.directory(), Map.of());
    return job.running(Stream.concat(watcher.command().stream(), job.command().stream()).toList());
  }

  private Path mark() {
    return lab.scratch().resolve("uses-gpu");
  }
}
