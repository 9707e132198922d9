package warpeval.measure.python;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import warpeval.io.Disk;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Runner;

/**
 * Why a run of the workload failed, as its processes and its exit status tell.
 *
 * @param name of the module, distribution or program, or ""
 */
public record FailureCause(Kind kind, String name) {
  private static final int NOT_FOUND = 127;

  /** Python writes these in lower case. */
  public enum Kind {
    /** It could not be imported, and that ended a process. */
    MODULE,
    /** It could not be imported, and the code went on. */
    PROBED,
    /** An installed module lacks a name that the code uses. */
    MEMBER,
    /** The metadata of a distribution is not installed. */
    METADATA,
    SYNTAX,
    /** The code tried to change the user's environment, and no shield could divert that. */
    WRITE,
    PROGRAM,
    TIMEOUT,
    OTHER
  }

  /** A program such as pytest catches the error, and then names the module in its output. */
  public static FailureCause of(Finished failed, String command) {
    if (failed.status() == Runner.TIMED_OUT) {
      return new FailureCause(Kind.TIMEOUT, "");
    }
    List<FailureCause> noted =
        Disk.list(failed.log().resolveSibling("observations")).stream()
            .filter(file -> Disk.name(file).endsWith(".failures"))
            .flatMap(file -> Disk.text(file).lines())
            .filter(
                line -> line.matches("(module|probed|member|metadata|syntax|write|other) [\\w.-]*"))
            .map(line -> line.split(" ", -1))
            .map(
                words ->
                    new FailureCause(Kind.valueOf(words[0].toUpperCase(Locale.ROOT)), words[1]))
            .toList();
    return noted.stream()
        .filter(each -> each.kind() != Kind.PROBED)
        .min(Comparator.comparing(FailureCause::kind))
        .or(
            () ->
                noted.stream()
                    .filter(each -> each.isNamedIn(failed.tail()))
                    .reduce((earlier, later) -> later)
                    .map(each -> new FailureCause(Kind.MODULE, each.name())))
        .orElse(
            failed.status() == NOT_FOUND
                ? new FailureCause(Kind.PROGRAM, programOf(command))
                : new FailureCause(Kind.OTHER, ""));
  }

  private boolean isNamedIn(String output) {
    return Pattern.compile("(?i)(?<![\\w/])" + Pattern.quote(name) + "(?![\\w/])")
        .matcher(output)
        .find();
  }

  public static String programOf(String command) {
    return command.replaceFirst("(?s)^(?:\\w+=\\S*\\s+)*(\\S+).*", "$1");
  }

  public String topLevel() {
    return name.replaceFirst("\\..*", "");
  }
}
