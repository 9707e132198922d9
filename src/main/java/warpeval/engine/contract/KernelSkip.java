package warpeval.engine.contract;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.MissingEvidence;
import warpeval.io.Disk;
import warpeval.protocol.state.Gap;
import warpeval.verdict.Scores;

/**
 * Runs a patch with its kernels skipped, and makes sure that what then goes wrong comes from that.
 * A kernel must have been skipped, and a control must go right: the same run under the same limits,
 * with the kernels. Otherwise nothing is known, for the patch or against it.
 *
 * @param note the file that the Python side makes when it skips a kernel. A control is given none
 */
record KernelSkip(Path note) {
  /** The cases that can be compared. Empty if the lack of its kernels ended the process. */
  Optional<Scores> cases(Function<@Nullable String, Optional<Scores>> run) {
    Optional<Scores> skipped = skipping(run);
    if (skipped.filter(KernelSkip::needsNoControl).isPresent()) {
      return skipped;
    }
    Scores control =
        run.apply(null)
            .filter(scores -> scores.real().stream().allMatch(Scores.Case::right))
            .orElseThrow(KernelSkip::failedControl);
    Set<String> failAnyway =
        control.cases().stream()
            .filter(each -> each.error() != null)
            .map(Scores.Case::name)
            .collect(Collectors.toSet());
    return skipped.map(scores -> scores.without(failAnyway));
  }

  /**
   * The whole run without kernels.
   *
   * @param plainRun has no limits. If it fails too, the next check fails the patch for that
   */
  <T> T wholeRun(Function<@Nullable String, T> run, Supplier<T> plainRun, Predicate<T> endedWell) {
    T skipped = skipping(run);
    if (!endedWell.test(skipped)
        && !endedWell.test(run.apply(null))
        && endedWell.test(plainRun.get())) {
      throw failedControl();
    }
    return skipped;
  }

  private <T> T skipping(Function<@Nullable String, T> run) {
    Disk.delete(note);
    T outcome = run.apply(note.toString());
    if (!Files.exists(note)) {
      throw unproven(
          "no launch could be skipped. That takes Warp 1.9 or later, and a run that gets as far as"
              + " its first kernel");
    }
    return outcome;
  }

  /** Nothing raised, or a real call came to its end with a wrong answer. */
  private static boolean needsNoControl(Scores skipped) {
    return skipped.cases().stream().allMatch(each -> each.error() == null)
        || skipped.real().stream().anyMatch(each -> each.error() == null && !each.right());
  }

  private static MissingEvidence failedControl() {
    return unproven(
        "it fails under that check's limits of 30 s of CPU time and 2 GiB a call, even when they"
            + " run. Try a smaller workload");
  }

  private static MissingEvidence unproven(String why) {
    return new MissingEvidence(
        Gap.Artifact.MEASUREMENT, "nothing shows whether the patch needs its kernels: " + why);
  }
}
