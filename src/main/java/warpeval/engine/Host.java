package warpeval.engine;

import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;
import warpeval.io.Bundle;
import warpeval.journal.StateFolder;
import warpeval.measure.HostProbes;
import warpeval.measure.LocalRunner;
import warpeval.measure.Runner;

/**
 * Everything that the engine takes from its surroundings.
 *
 * @param command how the user calls this tool, for the next commands that it prints
 * @param admitsTestDouble whether a pretend CUDA device counts. Only tests set it
 */
public record Host(
    Path workingDirectory,
    Path userHome,
    Map<String, String> environment,
    String command,
    Clock clock,
    Bundle bundle,
    Runner runner,
    boolean showsNvidiaDriver,
    boolean admitsTestDouble,
    Consumer<String> progress) {
  public static Host real(String command, Consumer<String> progress) {
    return new Host(
        Path.of("").toAbsolutePath(),
        Path.of(System.getProperty("user.home")),
        System.getenv(),
        command,
        Clock.systemUTC(),
        Bundle.shipped(),
        new LocalRunner(),
        HostProbes.showsNvidiaDriver(),
        false,
        progress);
  }

  public StateFolder state() {
    return StateFolder.of(environment, workingDirectory, userHome);
  }
}
