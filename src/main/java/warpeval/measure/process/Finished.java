package warpeval.measure.process;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.io.Quoting;

/**
 * How a process ended.
 *
 * @param tail the end of its output, which may hold anything
 */
public record Finished(int status, double seconds, Path log, String tail) {
  private static final int KILLED = 137;
  private static final int LAST_LINE_LENGTH = 300;

  private static final Pattern CAUSE = Pattern.compile("(?i)×|critical|\\w*error\\b");

  /** A compiler's error, or the exception of a build script. */
  private static final Pattern OF_A_BUILD =
      Pattern.compile(":\\d+: (?:fatal )?error: |^\\W*+\\w+Error: ");

  private static final Pattern HINT = Pattern.compile("(?i)(hint|help|note):");

  public boolean ok() {
    return status == 0;
  }

  /** The exit status, the last line of output, and where the rest is. */
  public String failure() {
    return failure(tail);
  }

  /** The same for an installer, which ends with hints and puts the cause before them. */
  public String installerFailure() {
    return failure(
        tail.lines().filter(OF_A_BUILD.asPredicate()).findFirst().orElseGet(this::summary));
  }

  private String summary() {
    return tail.substring(Math.max(0, tail.lastIndexOf('×')))
        .lines()
        .map(line -> line.replaceFirst("^[^\\p{Alnum}×]+", ""))
        .dropWhile(line -> !CAUSE.matcher(line).lookingAt())
        .takeWhile(line -> !line.isBlank() && !HINT.matcher(line).lookingAt())
        .reduce((earlier, later) -> earlier + " " + later)
        .orElse(tail);
  }

  private String failure(String output) {
    String meaning =
        status == Runner.TIMED_OUT
            ? " (ended by --timeout)"
            : status == KILLED ? " (killed, most often for lack of memory)" : "";
    return "exit status %d%s, %s (log: %s)"
        .formatted(status, meaning, lastLine(output).orElse("no output"), log);
  }

  /** Marked as foreign. */
  public static Optional<String> lastLine(String output) {
    return output
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .reduce((earlier, later) -> later)
        .map(last -> Quoting.foreign(last.substring(0, Math.min(last.length(), LAST_LINE_LENGTH))));
  }
}
