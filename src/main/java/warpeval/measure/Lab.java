package warpeval.measure;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.protocol.Authorization;

/** An approved evaluation's scratch folder, and the means to run things in it. */
public record Lab(
    Authorization authorization, Runner runner, Path scratch, Map<String, String> userEnvironment) {
  /** The Python side of the tool. */
  public Path tools() {
    return scratch.resolve("tools");
  }

  /** A new, empty folder for one process's log and other files. */
  Path newRun(String purpose) {
    Path runs = scratch.resolve("runs");
    return Disk.folder(
        runs.resolve(String.format(Locale.ROOT, "%03d-%s", Disk.list(runs).size() + 1, purpose)));
  }

  Runner.Job job(
      Path runFolder, List<String> command, Path directory, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(userEnvironment);
    environment.putAll(variables);
    return new Runner.Job(command, directory, environment, runFolder.resolve("output.log"));
  }

  Finished run(
      Path runFolder, List<String> command, Path directory, Map<String, String> variables) {
    return run(job(runFolder, command, directory, variables));
  }

  Finished run(Runner.Job job) {
    long started = System.nanoTime();
    int status = runner.run(authorization, job);
    return new Finished(status, (System.nanoTime() - started) / 1e9, job.log());
  }

  /** The folders, ahead of whatever the user has in a search-path variable. */
  String searchPath(String variable, Stream<Path> folders) {
    return Stream.concat(
            folders.map(Path::toString), Stream.ofNullable(userEnvironment.get(variable)))
        .filter(entry -> !entry.isEmpty())
        .collect(joining(File.pathSeparator));
  }
}
