package warpeval.evidence.packet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.evidence.input.InputLimits;

/** What is wrong with a file. An error makes it untrusted; a warning is only a gap. */
public final class Health {
  private static final int MOST_OF_A_KIND = 5;

  private final List<Issue> issues = new ArrayList<>();
  private final Map<String, Integer> counts = new HashMap<>();

  /** One failed check. */
  public record Issue(String severity, String code, String message) {
    public boolean breaksTrust() {
      return severity.equals("error");
    }
  }

  public void error(String code, String message, Object... values) {
    add(new Issue("error", code, fill(message, values)));
  }

  public void errorIf(boolean condition, String code, String message, Object... values) {
    if (condition) {
      error(code, message, values);
    }
  }

  public void warning(String code, String message) {
    add(new Issue("warning", code, message));
  }

  public void warningIf(boolean condition, String code, String message, Object... values) {
    if (condition) {
      warning(code, fill(message, values));
    }
  }

  public boolean trusted() {
    return issues.stream().noneMatch(Issue::breaksTrust);
  }

  /** The first few of each code. */
  public List<Issue> issues() {
    return List.copyOf(issues);
  }

  private static String fill(String message, Object... values) {
    return message.formatted(
        Stream.of(values).map(each -> InputLimits.brief(each.toString())).toArray());
  }

  private void add(Issue issue) {
    if (counts.merge(issue.severity + issue.code, 1, Integer::sum) <= MOST_OF_A_KIND) {
      issues.add(issue);
    }
  }
}
