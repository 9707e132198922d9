package warpeval.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import warpeval.io.Disk;
import warpeval.testing.Sandbox;
import warpeval.testing.WithCudaDouble;

/** The tool in a process of its own, for what needs real streams and signals. */
public final class OwnProcess {
  public static final List<String> COMMAND =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-cp",
          System.getProperty("java.class.path"),
          Main.class.getName());

  /** A workload that says which process it is, and then outlasts any test. */
  public static final String ENDLESS =
      """
      import os, time
      path = os.environ["PID_FILE"]
      with open(path + ".new", "w") as file:
          file.write(str(os.getpid()))
      os.rename(path + ".new", path)
      time.sleep(300)
      open(path + ".outlasted", "w")
      """;

  private OwnProcess() {}

  public static ProcessBuilder of(Sandbox box, String... arguments) {
    var builder = new ProcessBuilder(Sandbox.with(COMMAND, arguments));
    builder.environment().clear();
    builder.environment().putAll(box.environment);
    builder.environment().put("PID_FILE", pidFile(box).toString());
    return builder
        .directory(box.folder.toFile())
        .redirectError(box.folder.resolve("stderr").toFile());
  }

  public static ProcessBuilder withCudaDouble(Sandbox box, String... arguments) {
    ProcessBuilder builder = of(box, arguments);
    builder.command().set(COMMAND.size() - 1, WithCudaDouble.class.getName());
    return builder;
  }

  /** Waits for the next run of {@link #ENDLESS}. */
  public static ProcessHandle awaitWorkload(Sandbox box) throws InterruptedException {
    while (!Files.exists(pidFile(box))) {
      Thread.sleep(20);
    }
    long pid = Long.parseLong(Disk.text(pidFile(box)));
    Disk.delete(pidFile(box));
    return ProcessHandle.of(pid).orElseThrow();
  }

  /** A process that nobody has reaped yet counts as alive, but has no program any more. */
  public static void awaitEnd(ProcessHandle process) throws InterruptedException {
    while (process.isAlive() && process.info().command().isPresent()) {
      Thread.sleep(20);
    }
  }

  private static Path pidFile(Sandbox box) {
    return box.folder.resolve("pid");
  }
}
