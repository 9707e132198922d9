package warpeval.engine.stages;

import java.util.List;
import java.util.Optional;
import warpeval.engine.census.FloorTaker;
import warpeval.engine.contract.RecipeFitter;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.shares.MeasuredShare;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Gates F and B on the seams that were chosen from the census. What is left gets a number. */
record Selection(
    Recorder recorder,
    RecipeFitter fitter,
    FloorTaker.Factory floorTakers,
    Census census,
    List<Census.Stage> chosen) {
  /** A seam that was selected on another host lacks its floor and its captures here. */
  void decide(Census.Stage stage) {
    Seam seam = recorder.evaluation().candidate(stage.seam());
    if (recorder.on(seam).number() > 0) {
      floor(seam, stage, false);
      if (recorder.on(seam).contract().isPresent()) {
        fitter.fit(seam);
      }
      return;
    }
    Optional<Removal> removal = tooSmall(seam, stage);
    if (removal.isEmpty()) {
      floor(seam, stage, false);
      removal = gateB(seam, stage);
    }
    recorder.record(
        removal
            .<Event>map(why -> new Event.Removed(seam.id(), why))
            .orElseGet(
                () -> new Event.Selected(seam.id(), recorder.evaluation().selected().size() + 1)));
  }

  private Optional<Removal> tooSmall(Seam seam, Census.Stage stage) {
    var share = new MeasuredShare(census, stage);
    if (!share.isMinor() || isLargeWithOthers(stage)) {
      return Optional.empty();
    }
    Optional<Removal> gate =
        (share.isSmall()
                ? Optional.of(share.bound())
                : floor(seam, stage, true).map(Floor::ceiling))
            .flatMap(ceiling -> share.gateF(recorder.evaluation(), seam, ceiling));
    if (gate.isPresent() && share.doubt().isEmpty()) {
      return gate;
    }
    String size =
        "%s takes %s of the workload"
            .formatted(seam.symbol(), Figures.percent(census.share(stage)));
    if (gate.isPresent() && !othersGoOn(stage)) {
      throw new MissingEvidence(
          Gap.Artifact.WORKLOAD, size + ", but " + share.doubt().orElseThrow());
    }
    boolean isNegligible =
        share.isSmall()
            && census.share(stage) < Census.NEGLIGIBLE
            && recorder.evaluation().scope().orElseThrow().ownCode()
            && othersGoOn(stage);
    return gate.isPresent() || isNegligible
        ? Optional.of(
            new Removal(
                Removal.Kind.NOT_EXERCISED,
                "small in this run",
                2,
                size + " (" + census.whole().file() + ")",
                "the cost lies in other seams"))
        : Optional.empty();
  }

  private boolean othersGoOn(Census.Stage stage) {
    return !recorder.evaluation().selected().isEmpty()
        || chosen.stream()
            .anyMatch(
                other ->
                    !other.equals(stage)
                        && (census.share(other) >= Census.MAJOR || isLargeWithOthers(other)));
  }

  private boolean isLargeWithOthers(Census.Stage stage) {
    List<Census.Stage> minor =
        chosen.stream()
            .filter(
                each ->
                    census.share(each) >= Census.NEGLIGIBLE
                        && new MeasuredShare(census, each).isMinor())
            .toList();
    return minor.contains(stage) && minor.stream().mapToDouble(census::share).sum() >= Census.MAJOR;
  }

  private Optional<Floor> floor(Seam seam, Census.Stage stage, boolean forTheGate) {
    if (recorder.on(seam).last(Event.FloorSettled.class).isEmpty()) {
      recorder.record(floorTakers.of(PatchSet.TODAY, census, forTheGate).floor(seam, stage));
    }
    return recorder.on(seam).last(Event.FloorSettled.class).map(Event.FloorSettled::floor);
  }

  /** The census shows that the calls are tiny. Only the user knows whether they must stay so. */
  private Optional<Removal> gateB(Seam seam, Census.Stage stage) {
    if (stage.tinyCalls() == null) {
      return Optional.empty();
    }
    Fact answer =
        recorder
            .evaluation()
            .facts()
            .stated(seam)
            .settled(FactKey.FIXED_BOUNDARY)
            .orElseThrow(
                () ->
                    new MissingEvidence(
                        Gap.Artifact.BOUNDARY,
                        "%s: %s. Is that boundary fixed? `no` says that the caller could batch the calls or keep the data on a device, and the seam is measured as it is; `yes` ends it at Gate B"
                            .formatted(seam.symbol(), stage.tinyCalls())));
    if (answer.value().equals(Fact.YES)) {
      return Optional.of(
          Removal.gate(
              "B",
              2,
              stage.tinyCalls()
                  + " ("
                  + stage.perCall().file()
                  + "), and "
                  + answer.source().cite(),
              "each small call would pay a round trip to the device that the caller cannot"
                  + " avoid"));
    }
    return Optional.empty();
  }
}
