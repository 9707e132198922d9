package warpeval.measure.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import warpeval.io.Disk;
import warpeval.protocol.state.Authorization;

/** Runs jobs on this host, and ends their process trees however the tool is stopped. */
public final class LocalRunner implements Runner {
  private static final int ENDED_BY_CTRL_C = 130;
  private static final int NOT_STARTED = 127;
  private static final int LOG_CHECK_MILLISECONDS = 250;

  @Override
  public int run(Authorization authorization, Job job) {
    Disk.write(job.log(), "");
    Optional<Process> guard = mark(job).map(LocalRunner::guard);
    try {
      Process process;
      try {
        process = start(job);
      } catch (IOException e) {
        Disk.write(job.log(), e.getMessage() + "\n");
        return NOT_STARTED;
      }
      try {
        return await(process, job, authorization.scope().plan().timeout());
      } catch (InterruptedException stopped) {
        // A job that died because the tool was stopped has not failed, and must not be recorded so.
        throw OnStop.interrupted(stopped);
      } finally {
        end(process, job);
      }
    } finally {
      guard.ifPresent(Process::destroyForcibly);
    }
  }

  private static Process start(Job job) throws IOException {
    var builder = new ProcessBuilder(job.command()).directory(job.directory().toFile());
    builder.environment().clear();
    builder.environment().putAll(job.environment());
    Process process =
        builder
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(job.log().toFile()))
            .start();
    process.getOutputStream().close();
    offerFirstWhenMemoryRunsOut(process);
    return process;
  }

  /** Linux then ends the job, and not this tool or the user's other programs. */
  private static void offerFirstWhenMemoryRunsOut(Process process) {
    try {
      Files.writeString(Path.of("/proc", String.valueOf(process.pid()), "oom_score_adj"), "1000");
    } catch (IOException endedOrNotLinux) {
      // The job runs the same without it.
    }
  }

  private static int await(Process process, Job job, int timeout) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeout);
    var stop = new OnStop(() -> end(process, job));
    try {
      while (!process.waitFor(LOG_CHECK_MILLISECONDS, TimeUnit.MILLISECONDS)) {
        Logs.trim(job.log());
        if (!job.timesItself() && System.nanoTime() > deadline) {
          return TIMED_OUT;
        }
      }
    } finally {
      stop.withdraw();
    }
    Logs.trim(job.log());
    if (process.exitValue() == ENDED_BY_CTRL_C) {
      throw new InterruptedException();
    }
    return process.exitValue();
  }

  private static void end(Process process, Job job) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    mark(job).ifPresent(LeftoverProcesses::end);
  }

  private static Process guard(String mark) {
    return Disk.unchecked(
        () ->
            new ProcessBuilder(LeftoverProcesses.guard(mark))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start());
  }

  private static Optional<String> mark(Job job) {
    return Optional.ofNullable(job.environment().get(LeftoverProcesses.VARIABLE));
  }
}
