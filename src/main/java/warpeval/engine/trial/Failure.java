package warpeval.engine.trial;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import warpeval.measure.process.Logs;
import warpeval.measure.workspace.Batch;

/** Words a failure for a reader who has the trial's file and nothing else of the host. */
final class Failure {
  private static final Pattern LOG = Pattern.compile(" ?\\(log: (/[^\\n]*?output\\.log)\\)");

  private Failure() {}

  static Step of(String name, RuntimeException thrown) {
    String message = Objects.toString(thrown.getMessage(), thrown.toString());
    // A job that waits for the GPU's lock says so there, and not in its log.
    String doing =
        LOG.matcher(message)
            .results()
            .map(found -> Logs.tail(Path.of(found.group(1)).resolveSibling(Batch.PROGRESS)))
            .filter(words -> !words.isBlank())
            .map(words -> " (" + words + ")")
            .collect(joining());
    var trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return Step.failed(
        name, LOG.matcher(message).replaceAll("") + doing, withLogs(trace.toString()));
  }

  /** The text, and then the end of each log that it names. */
  static String withLogs(String text) {
    return text
        + LOG.matcher(text)
            .results()
            .map(found -> found.group(1))
            .distinct()
            .map(log -> "\n" + log + ":\n" + Logs.tail(Path.of(log)))
            .collect(joining());
  }
}
