package warpeval.measure;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import warpeval.io.Disk;
import warpeval.protocol.Authorization;
import warpeval.protocol.Plan;

/** Runs jobs on this host, and ends their process trees if the tool is stopped. */
public final class LocalRunner implements Runner {
  private static final int ENDED_BY_CTRL_C = 130;
  private static final int NOT_STARTED = 127;
  private static final int LOG_CHECK_MILLISECONDS = 250;

  @Override
  public int run(Authorization authorization, Job job) {
    long deadline =
        System.nanoTime()
            + TimeUnit.SECONDS.toNanos(
                authorization.scope().plan().number(Plan.Part.TIMEOUT).orElseThrow());
    var builder = new ProcessBuilder(job.command()).directory(job.directory().toFile());
    builder.environment().clear();
    builder.environment().putAll(job.environment());
    Disk.write(job.log(), "");
    builder
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(job.log().toFile()));
    Process process;
    try {
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException e) {
      Disk.write(job.log(), e.getMessage() + "\n");
      return NOT_STARTED;
    }
    try {
      var stop = new OnStop(() -> end(process, job));
      try {
        while (!process.waitFor(LOG_CHECK_MILLISECONDS, TimeUnit.MILLISECONDS)) {
          Logs.trim(job.log());
          if (job.limited() && System.nanoTime() > deadline) {
            return TIMED_OUT;
          }
        }
      } finally {
        stop.withdraw();
      }
      if (process.exitValue() == ENDED_BY_CTRL_C) {
        throw new InterruptedException();
      }
      return process.exitValue();
    } catch (InterruptedException stopped) {
      // A job that died because the tool was stopped has not failed, and must not be recorded so.
      throw OnStop.interrupted(stopped);
    } finally {
      end(process, job);
    }
  }

  private static void end(Process process, Job job) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    Optional.ofNullable(job.environment().get(Strays.VARIABLE)).ifPresent(Strays::end);
  }
}
