package warpeval.engine.stages;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.engine.work.MissingEvidence;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;

/** The user's thresholds, held against a seam that has been measured end to end. */
record Thresholds(SeamState seam, List<Requirement> rules) {
  /** A seam stands if any Warp route meets every threshold. If none does, the fastest is cited. */
  Optional<Removal> missed() {
    List<Optional<Removal>> misses =
        warmCalls()
            .sorted(Comparator.comparingDouble(Measurement::seconds))
            .map(this::missedBy)
            .toList();
    return misses.contains(Optional.empty()) ? Optional.empty() : misses.get(0);
  }

  /** Whether no route meets them all, but one might if it had the GPU to itself. */
  boolean awaitAFreeGpu() {
    return warmCalls().noneMatch(warp -> unmet(warp).isEmpty())
        && warmCalls()
            .anyMatch(
                warp -> warp.contended() && unmet(warp).stream().allMatch(Requirement::boundsTime));
  }

  private List<Requirement> unmet(Measurement warp) {
    return rules.stream().filter(rule -> !rule.metBy(warp, strongest()).orElse(false)).toList();
  }

  private Optional<Removal> missedBy(Measurement warp) {
    return unmet(warp).stream().findFirst().map(rule -> removal(rule, warp));
  }

  private Removal removal(Requirement rule, Measurement warp) {
    if (rule.metBy(warp, strongest()).isEmpty()) {
      throw new MissingEvidence(
          Gap.Artifact.MEASUREMENT, "this host gives no figure that decides " + rule.text());
    }
    return new Removal(
        Removal.Kind.CRITERION,
        "Threshold " + rule.text(),
        7,
        rule.figure(warp, strongest()) + " (" + warp.file() + ")",
        "the threshold was fixed before Warp was measured");
  }

  private Stream<Measurement> warmCalls() {
    return seam.prototypes().stream().map(name -> sweep().of(name, Regime.WARM).orElseThrow());
  }

  private Measurement strongest() {
    return sweep().strongest().orElseThrow();
  }

  private Sweep sweep() {
    return seam.sweep().orElseThrow();
  }
}
