package warpeval.protocol.plan;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The version clauses of a requirement, as far as they bound it from above or from below. */
public record VersionRange(List<Clause> clauses) {
  private static final Pattern CLAUSE = Pattern.compile("(===?|~=|!=|<=?|>=?)\\s*([\\w.*+!-]+)");
  private static final Pattern RELEASE = Pattern.compile("\\d{1,9}(\\.\\d{1,9}){0,9}");

  /** Such as {@code <} and {@code 1.15}. */
  public record Clause(String operator, String version) {
    private boolean endsBelow(String release) {
      return switch (operator) {
        case "<" -> compare(version, release) <= 0;
        case "<=" -> compare(version, release) < 0;
        case "==", "===", "~=" -> compareFixedPart(release) < 0;
        default -> false;
      };
    }

    private boolean beginsAbove(String release) {
      return switch (operator) {
        case ">" -> compare(version, release) >= 0;
        case ">=", "==", "===", "~=" -> compare(version, release) > 0;
        default -> false;
      };
    }

    /** {@code ==1.2.*} and {@code ~=1.2.3} both leave the third number free. */
    private int compareFixedPart(String release) {
      int[] own = numbers(version);
      if (!operator.equals("~=") && !version.endsWith("*")) {
        return compare(version, release);
      }
      int fixed = Math.max(0, operator.equals("~=") ? own.length - 1 : own.length);
      return Arrays.compare(Arrays.copyOf(own, fixed), Arrays.copyOf(numbers(release), fixed));
    }
  }

  /** What follows a semicolon is a marker, whose comparisons are not about this package. */
  public static VersionRange of(String requirement) {
    return new VersionRange(
        CLAUSE
            .matcher(requirement.replaceFirst("(?s);.*", ""))
            .results()
            .map(found -> new Clause(found.group(1), found.group(2)))
            .toList());
  }

  /** Whether it admits neither this release nor a later one. */
  public boolean endsBelow(String release) {
    return clauses.stream().anyMatch(clause -> clause.endsBelow(release));
  }

  /** Whether it admits neither this release nor an earlier one. */
  public boolean beginsAbove(String release) {
    return clauses.stream().anyMatch(clause -> clause.beginsAbove(release));
  }

  public boolean admits(String release) {
    return !endsBelow(release) && !beginsAbove(release);
  }

  /** Whether it admits some release of a series, such as {@code 3.11}. */
  public boolean admitsSeries(String series) {
    return !endsBelow(series)
        && !beginsAbove(series + ".999")
        && !clauses.contains(new Clause("!=", series + ".*"));
  }

  /** Its lower bounds alone. */
  public VersionRange from() {
    return new VersionRange(
        clauses.stream()
            .filter(each -> !each.operator().startsWith("<") && !each.operator().equals("!="))
            .map(
                each ->
                    new Clause(">=", each.version().replaceFirst("^(\\d+\\.\\d+).*|\\.\\*$", "$1")))
            .toList());
  }

  /** The part of it up to a release, or all of it if that part would be empty. */
  public VersionRange upTo(String release) {
    boolean exact =
        clauses.stream()
            .anyMatch(each -> each.operator().startsWith("==") && !each.version().endsWith("*"));
    if (exact || beginsAbove(release) || endsBelow(release)) {
      return this;
    }
    Stream<Clause> others = clauses.stream().filter(each -> !each.operator().startsWith("<"));
    return new VersionRange(Stream.concat(others, Stream.of(new Clause("<=", release))).toList());
  }

  @Override
  public String toString() {
    return clauses.stream()
        .map(clause -> clause.operator() + clause.version())
        .collect(Collectors.joining(","));
  }

  /** Orders two versions by their leading numbers, of which a missing one is zero. */
  public static int compare(String one, String other) {
    int[] first = numbers(one);
    int[] second = numbers(other);
    int length = Math.max(first.length, second.length);
    return Arrays.compare(Arrays.copyOf(first, length), Arrays.copyOf(second, length));
  }

  private static int[] numbers(String version) {
    return RELEASE
        .matcher(version)
        .results()
        .limit(1)
        .map(MatchResult::group)
        .flatMap(Pattern.compile("\\.")::splitAsStream)
        .mapToInt(Integer::parseInt)
        .toArray();
  }
}
