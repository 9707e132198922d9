package warpeval.engine.session;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import warpeval.io.Bundle;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Placeholders;
import warpeval.journal.Places;
import warpeval.journal.StateFolder;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.LocalRunner;
import warpeval.measure.process.Runner;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Settings;
import warpeval.validate.Validator;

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

  public Placeholders placeholders(EvaluationFolder folder, Places places) {
    return new Placeholders(Path.of(places.repo()), folder, state().path(), userHome);
  }

  /** The settings with the interpreter as a path that exists here. */
  public Settings located(Settings settings) {
    String name = settings.plan().interpreter().orElse(null);
    if (name == null) {
      return settings;
    }
    Path python =
        (name.contains("/") || name.contains(File.separator)
                ? Optional.of(Path.of(name))
                : HostProbes.find(name, environment))
            .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
            .orElseThrow(
                () ->
                    new UserError(
                        "--python "
                            + name
                            + " is not an executable file. Name an interpreter, such as"
                            + " .venv/bin/python, or give private, private:pip or"
                            + " private:latest."));
    return settings.with(settings.plan().with(Plan.Part.PYTHON, python.toString()));
  }

  public Validator validator() {
    return new Validator(admitsTestDouble);
  }

  public StateFolder state() {
    return StateFolder.of(environment, workingDirectory, userHome);
  }

  public Host reportingTo(Consumer<String> other) {
    return new Host(
        workingDirectory,
        userHome,
        environment,
        command,
        clock,
        bundle,
        runner,
        showsNvidiaDriver,
        admitsTestDouble,
        other);
  }
}
