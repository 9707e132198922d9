package warpeval.measure.process;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import warpeval.protocol.state.Authorization;

/** A runner that lets no job, even one that times itself, go on past a moment that can be moved. */
public final class Deadline implements Runner {
  public static final String ENDED = "it was ended at its time limit";

  private static final long ENDING_MILLISECONDS = 3000;

  private final Runner runner;
  private long endNanos = System.nanoTime();

  /** It is no exit status, so that nobody takes it for a failure of the code that the job ran. */
  public static final class Passed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Passed(Path log) {
      super(ENDED + " (log: " + log + ")");
    }
  }

  public Deadline(Runner runner) {
    this.runner = runner;
  }

  public void allow(double seconds) {
    endNanos = System.nanoTime() + (long) (seconds * 1e9);
  }

  @Override
  public int run(Authorization authorization, Job job) {
    long left = endNanos - System.nanoTime();
    if (left <= 0) {
      throw new Passed(job.log());
    }
    // An interrupt ends a job. It would also close the journal, so the job has a thread of its own.
    var status = new FutureTask<>(() -> runner.run(authorization, job));
    var thread = new Thread(status, "warp-eval job");
    thread.setDaemon(true);
    thread.start();
    try {
      try {
        return status.get(left, TimeUnit.NANOSECONDS);
      } finally {
        status.cancel(true);
        thread.join(ENDING_MILLISECONDS);
      }
    } catch (TimeoutException late) {
      throw new Passed(job.log());
    } catch (InterruptedException stopped) {
      throw OnStop.interrupted(stopped);
    } catch (ExecutionException failed) {
      Throwable cause = requireNonNull(failed.getCause());
      throw cause instanceof RuntimeException known ? known : new IllegalStateException(cause);
    }
  }
}
