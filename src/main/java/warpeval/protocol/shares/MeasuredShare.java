package warpeval.protocol.shares;

import java.util.Map;
import java.util.Optional;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.gates.ShareGate;
import warpeval.protocol.measured.Ceiling;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Survey;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.target.Seam;

/** What the census says of one seam's share of the workload, and whether Gate F may rest on it. */
public record MeasuredShare(Census census, Census.Stage stage) {
  /** From this share up, one disturbed run could have put a seam below the gate. */
  public static final double NEAR_THE_GATE = 0.2;

  /** So far below the gate that a stubbed run could only add noise. */
  private static final double SMALL = 0.1;

  /** Whether its own timer says that making it free could not speed the workload up 1.5×. */
  public boolean isMinor() {
    return census.share(stage) < Census.MAJOR;
  }

  public boolean isNearTheGate() {
    double sampled = census.sampled(stage).map(Survey.Cost::timeShare).orElse(0.0);
    return Math.max(census.share(stage), sampled) >= NEAR_THE_GATE;
  }

  /** In time and memory, by its timer, by the samples and by the device allocators. */
  public boolean isSmall() {
    return census.share(stage) < SMALL
        && stage.untimed() == null
        && !isNearTheGate()
        && (!census.whole().onDevice()
            || census.deviceShare(stage).filter(share -> share < NEAR_THE_GATE).isPresent())
        && census
            .sampled(stage)
            .map(Survey.Cost::memoryShare)
            .filter(share -> share < NEAR_THE_GATE)
            .isPresent();
  }

  /** The most that a small seam could give: all that was spent and allocated inside it. */
  public Ceiling bound() {
    Measurement whole = census.whole();
    Long peak = whole.hostBytes();
    double held = census.sampled(stage).map(Survey.Cost::memoryShare).orElseThrow();
    return new Ceiling(
        whole.file(),
        new Ceiling.Span(whole.seconds(), whole.seconds() - stage.busySeconds()),
        peak == null ? null : new Ceiling.Span((double) peak, (double) peak * (1 - held)),
        whole.onDevice() ? deviceBound() : null,
        false);
  }

  private Ceiling.OnDevice deviceBound() {
    double peak = (double) Gauge.ALLOCATORS.peak(census.whole()).orElseThrow();
    double left = peak * (1 - census.deviceShare(stage).orElseThrow());
    return new Ceiling.OnDevice(Map.of(Gauge.ALLOCATORS, new Ceiling.Span(peak, left)));
  }

  public Optional<Removal> gateF(Evaluation evaluation, Seam seam, Ceiling ceiling) {
    StatedFacts facts = evaluation.facts().stated(seam);
    boolean disowned =
        facts
            .settled(FactKey.REPRESENTATIVE)
            .filter(fact -> fact.rank() == Fact.Rank.USER && fact.value().equals(Fact.NO))
            .isPresent();
    return isMinor() && !disowned
        ? new ShareGate(seam, facts, evaluation.settings()).check(ceiling, 2)
        : Optional.empty();
  }

  /** Why this run cannot show that the seam is too small, and what run could. */
  public Optional<String> doubt() {
    Survey survey = census.survey();
    if (census.windowClosed()) {
      return Optional.of(
          "--window cut that run short, so the rest of it is unknown. Give a workload that ends by"
              + " itself, with a --window larger than its number of calls");
    }
    if (survey == null) {
      return Optional.empty();
    }
    if (survey.overheadShare() > 0.5) {
      return Optional.of(
          "%s of that run is start-up, shutdown, compiling or plotting (%s). Give a workload with more steps or data, or with its plots switched off"
              .formatted(Figures.percent(survey.overheadShare()), survey.file()));
    }
    boolean mayHideIt =
        survey.unseenShare() >= Census.NEGLIGIBLE
            && survey.unseenShare() + census.share(stage) >= Census.MAJOR;
    return mayHideIt
        ? Optional.of(
            "%s of that run went to programs that could not be observed (%s). Give a workload that does its work in one process, or in Python workers that it starts itself without -I, -E or -S"
                .formatted(Figures.percent(survey.unseenShare()), survey.file()))
        : Optional.empty();
  }
}
