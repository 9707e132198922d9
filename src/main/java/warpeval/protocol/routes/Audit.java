package warpeval.protocol.routes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a patch fared against the oracle, beside today's code.
 *
 * @param failures the required checks that it failed
 * @param fallbacks the cases that it handed to today's code
 * @param incumbentDefects the adversarial cases that today's code gets wrong or rejects
 * @param tests absent if the patch failed before they were due
 * @param spreadCalls how many calls of its own whole run were put to the oracle, if it came to that
 */
public record Audit(
    String file,
    int cases,
    int outputs,
    int corrected,
    int regressed,
    double maxError,
    List<String> failures,
    List<String> fallbacks,
    List<String> incumbentDefects,
    @Nullable Tests tests,
    @Nullable Integer spreadCalls) {
  /**
   * The target's own tests on the patch.
   *
   * @param text one clause on what happened, or on why none ran
   */
  public record Tests(Verdict verdict, String text) {}

  /** A test that already fails on today's code does not count against a patch. */
  public enum Verdict {
    PASSED,
    FAILED,
    NONE_RAN
  }

  public Audit with(Tests ran, int spread) {
    return new Audit(
        file,
        cases,
        outputs,
        corrected,
        regressed,
        maxError,
        failures,
        fallbacks,
        incumbentDefects,
        ran,
        spread);
  }

  /** Where today's code is the authority, to differ from it is no correction. */
  public Audit withoutCorrections() {
    return new Audit(
        file,
        cases,
        outputs,
        0,
        regressed,
        maxError,
        failures,
        fallbacks,
        incumbentDefects,
        tests,
        spreadCalls);
  }
}
