package warpeval.verdict;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.io.Quoting;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.routes.Audit;

/**
 * One run of the target's own tests.
 *
 * @param failed the tests that its output names as failing, in pytest's or unittest's words
 * @param ending the exit status and the last line of output
 */
public record TestRun(boolean ok, boolean foundNone, List<String> failed, String ending) {
  private static final Pattern FAILED =
      Pattern.compile(
          "^(?:FAILED|ERROR) ([^\\s(].*?)(?: - .*)?$|^(?:FAIL|ERROR): (\\S+ \\(.*)$",
          Pattern.MULTILINE);
  private static final Pattern NONE =
      Pattern.compile("^Ran 0 tests|^[= ]*(no tests ran|\\d+ skipped) in ", Pattern.MULTILINE);
  private static final Pattern STOPPED_EARLY =
      Pattern.compile("Interrupted: \\d+ errors? during collection");

  public static TestRun of(boolean ok, String output, String ending) {
    String plain = output.replaceAll("\u001B\\[[\\d;]*m", "");
    return new TestRun(
        ok,
        NONE.matcher(plain).find() || STOPPED_EARLY.matcher(plain).find(),
        FAILED
            .matcher(plain)
            .results()
            .map(found -> requireNonNullElse(found.group(1), found.group(2)))
            .distinct()
            .toList(),
        ending);
  }

  /** Why this run on today's code can say nothing about any patch, if so. */
  public Optional<Audit.Tests> useless() {
    if (foundNone || (!ok && failed.isEmpty())) {
      return Optional.of(
          new Audit.Tests(
              Audit.Verdict.NONE_RAN,
              foundNone
                  ? "none ran, since the command runs no test on today's code"
                  : "none ran, since the command fails on today's code without naming a test ("
                      + ending
                      + ")"));
    }
    return Optional.empty();
  }

  public Audit.Tests against(TestRun today) {
    List<String> broken = failed.stream().filter(test -> !today.failed.contains(test)).toList();
    if (!ok && !broken.isEmpty()) {
      return new Audit.Tests(
          Audit.Verdict.FAILED,
          "%s that today's code passes failed, the first being %s"
              .formatted(Figures.count(broken.size(), "test"), Quoting.foreign(broken.get(0))));
    }
    if (foundNone || (!ok && (today.ok || failed.isEmpty()))) {
      return new Audit.Tests(Audit.Verdict.FAILED, "they ended with " + ending);
    }
    return new Audit.Tests(
        Audit.Verdict.PASSED,
        ok ? "they pass" : "they pass, but for " + failed.size() + " that today's code fails too");
  }
}
