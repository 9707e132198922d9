package warpeval.verdict;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import warpeval.protocol.routes.Audit;

/**
 * Shows that a patch whose route cannot be watched is off by default, and that it is what runs when
 * it is on. It reads the lines that ran and the kernels that were launched.
 *
 * @param off the real calls on the patched copy, with the switch unset
 * @param on every case, with the switch set
 */
public record SwitchProof(Scores today, Scores off, Scores on, boolean onWarp) {
  private static final String OFF = "being off by default: with the switch unset, ";

  public Optional<String> failure() {
    return offFailure(today, off).or(this::unswitched).or(this::idle).or(this::storedAnswers);
  }

  /**
   * Kernels that change no answer leave the work to host code, which must not be timed as Warp's.
   *
   * @param skipped the cases with the switch set and no kernel run, but those that fail anyway
   */
  public Optional<String> tokenKernels(Scores skipped) {
    if (skipped.shortcut() != null) {
      return Optional.of(idleKernels("they are handed " + skipped.shortcut() + " ready-made"));
    }
    if (verdicts(on).containsAll(verdicts(skipped))) {
      return Optional.of(idleKernels("every case gets the same answer when they are skipped"));
    }
    return Optional.empty();
  }

  public static String idleKernels(String sign) {
    return "its kernels: "
        + sign
        + ", so other code does the work. Compute the outputs in the kernels, or hand it in with"
        + " --kind baseline";
  }

  private static List<List<Object>> verdicts(Scores scores) {
    return scores.cases().stream()
        .map(each -> List.<Object>of(each.name(), each.error() == null, each.wrong()))
        .toList();
  }

  /** A patch that hands a case back runs most of the lines that it skips on real calls. */
  public boolean served(Scores.Case scored) {
    if (onWarp) {
      return scored.launches() > 0;
    }
    Set<String> skipped = lines(off);
    skipped.removeAll(lines(on));
    return scored.lines().stream().filter(skipped::contains).count() * 2 <= skipped.size();
  }

  /** All that can be shown without running the patch's route. */
  public static Optional<String> offFailure(Scores today, Scores off) {
    if (launches(off) > launches(today)) {
      return Optional.of(OFF + "it launches Warp kernels");
    }
    Audit unchanged = AuditJudge.ofTraced(today, each -> true).judge("", off);
    boolean differs = unchanged.corrected() + unchanged.regressed() > 0;
    return off.errorOnReal()
        .or(
            () ->
                differs
                    ? Optional.of("its outputs are not those of today's code")
                    : Optional.empty())
        .map(why -> OFF + why);
  }

  private Optional<String> unswitched() {
    return lines(off).equals(lines(on))
        ? Optional.of(OFF + "the same lines run as with it set, so the switch does nothing")
        : Optional.empty();
  }

  private Optional<String> idle() {
    if (onWarp) {
      if (launches(on) <= launches(today) && !replacesLaunches()) {
        return Optional.of("the real calls: it launches no Warp kernel of its own");
      }
      return Optional.empty();
    }
    if (launches(on) > 0 && launches(today) == 0) {
      return Optional.of("its kind: it launches Warp kernels, so it is no baseline");
    }
    return Optional.empty();
  }

  /** Where today's code uses Warp too, a patch may well launch fewer kernels. */
  private boolean replacesLaunches() {
    return launches(today) > 0 && launches(on) > 0;
  }

  private Optional<String> storedAnswers() {
    if (!served(on.lastReal())) {
      return Optional.empty();
    }
    return on.cases().stream()
        .filter(each -> each.kind().equals(Scores.FRESH) || each.kind().equals(Scores.REPEATED))
        .filter(each -> each.error() == null && !served(each))
        .findFirst()
        .map(
            each ->
                each.name()
                    + (onWarp ? ": it launches no kernel" : ": it hands the call to today's code")
                    + ", unlike on the captured call, which is how stored answers behave");
  }

  private static long launches(Scores scores) {
    return scores.real().stream().mapToLong(Scores.Case::launches).sum();
  }

  private static Set<String> lines(Scores scores) {
    return scores.real().stream()
        .flatMap(each -> each.lines().stream())
        .collect(Collectors.toCollection(HashSet::new));
  }
}
