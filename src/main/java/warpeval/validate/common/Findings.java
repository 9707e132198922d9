package warpeval.validate.common;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import warpeval.validate.read.Code;
import warpeval.validate.read.Limits;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.Severity;

/** Collects what the checks find. */
@SuppressWarnings("AnnotateFormatMethod")
public // The annotation's library is no dependency.
final class Findings {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}]");

  private static final Set<Code> WRONG_FIGURE =
      Set.of(Code.TIME_MISMATCH, Code.MEMORY_MISMATCH, Code.RATIO_MISMATCH);

  private final Set<Finding> found = new LinkedHashSet<>();
  private final Map<Code, Integer> counts = new HashMap<>();
  private final Set<Integer> settled = new HashSet<>();

  /** A finding about the Markdown file. */
  public void add(Code code, int line, String format, Object... arguments) {
    if (!(settled.contains(line) && WRONG_FIGURE.contains(code))) {
      addIn(ParsedReport.FILE, code, line, format, arguments);
    }
  }

  /** These lines have had their wrong figures named exactly, so a search for them adds nothing. */
  public void settleFigures(Set<Integer> lines) {
    settled.addAll(lines);
  }

  public void addIn(String file, Code code, int line, String format, Object... arguments) {
    if (counts.getOrDefault(code, 0) == Limits.FINDINGS_OF_A_CODE) {
      return;
    }
    String message =
        Limits.shortened(String.format(Locale.ROOT, format, arguments), Limits.MESSAGE_CHARACTERS);
    if (found.add(
        new Finding(code.id(), code.severity(), printable(file), line, printable(message)))) {
      counts.merge(code, 1, Integer::sum);
    }
  }

  public Validation validation() {
    List<Finding> sorted =
        found.stream()
            .sorted(
                Comparator.comparing((Finding finding) -> !finding.file().equals(ParsedReport.FILE))
                    .thenComparing(Finding::file)
                    .thenComparingInt(Finding::line))
            .toList();
    return new Validation(sorted.stream().noneMatch(f -> f.severity() == Severity.ERROR), sorted);
  }

  /** Messages quote the report, which must not be able to steer a terminal. */
  private static String printable(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }
}
