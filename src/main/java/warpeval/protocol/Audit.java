package warpeval.protocol;

import java.util.List;

/**
 * How a patch fared against the oracle, beside today's code.
 *
 * @param failures the required checks that it failed
 * @param fallbacks the cases that it handed to today's code
 * @param incumbentDefects the adversarial cases that today's code gets wrong or rejects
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
    List<String> incumbentDefects) {}
