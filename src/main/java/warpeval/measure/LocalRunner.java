package warpeval.measure;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.protocol.Authorization;

/** Runs jobs on this host, and ends their process trees if the tool is stopped. */
public final class LocalRunner implements Runner {
  private static final int ENDED_BY_CTRL_C = 130;

  @Override
  public int run(Authorization authorization, Job job) {
    requireNonNull(authorization);
    var builder = new ProcessBuilder(job.command()).directory(job.directory().toFile());
    builder.environment().clear();
    builder.environment().putAll(job.environment());
    builder.redirectErrorStream(true).redirectOutput(job.log().toFile());
    Process process;
    try {
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException e) {
      Disk.write(job.log(), e.getMessage() + "\n");
      return 127;
    }
    Thread onShutdown = new Thread(() -> end(process));
    Runtime.getRuntime().addShutdownHook(onShutdown);
    try {
      int status = process.waitFor();
      Runtime.getRuntime().removeShutdownHook(onShutdown);
      if (status == ENDED_BY_CTRL_C) {
        throw new InterruptedException();
      }
      return status;
    } catch (InterruptedException | IllegalStateException stopped) {
      // A job that died because the tool was stopped has not failed, and must not be recorded so.
      end(process);
      throw new HostError(
          "Interrupted. Finished work is kept, and `resume` goes on from there.", stopped);
    }
  }

  private static void end(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
