package warpeval.engine.census;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.shares.MeasuredShare;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;

/** Gate F again: a stage that was too small may not be, once stage 5 has sped up its neighbours. */
public record SecondCensus(
    Recorder recorder, Gaps gaps, CensusTaker censusTaker, FloorTaker.Factory floorTakers) {
  public boolean reopensASeam() {
    int before = recorder.evaluation().selected().size();
    List<SeamState> gated =
        recorder.evaluation().seams().stream()
            .filter(
                seam ->
                    seam.removal().filter(why -> why.stage() == 2 && why.isGate("F")).isPresent())
            .filter(this::couldMatter)
            .toList();
    // What this lacks leaves a gate in doubt, and must not hold up the other seams.
    gated.stream()
        .findFirst()
        .ifPresent(first -> gaps.attempt(first.seam().id(), () -> retake(gated)));
    return recorder.evaluation().selected().size() > before;
  }

  /** With the selected seams free, would it be near the gate? */
  private boolean couldMatter(SeamState gated) {
    Census census = recorder.census();
    double selected =
        recorder.evaluation().selected().stream()
            .flatMap(other -> census.stage(other.seam()).stream())
            .mapToDouble(census::share)
            .sum();
    return census
        .stage(gated.seam())
        .filter(
            stage ->
                census.share(stage) >= MeasuredShare.NEAR_THE_GATE * (1 - selected)
                    || !new MeasuredShare(census, stage).isSmall())
        .isPresent();
  }

  private void retake(List<SeamState> gated) {
    PatchSet faster = PatchSet.strongest(recorder.evaluation().withBaselines());
    if (faster.patches().isEmpty() || recorder.evaluation().retakenIsCurrent()) {
      return;
    }
    recorder.say("profiling again, with the strongest routes applied");
    Census census = censusTaker.retake(faster);
    var floors = floorTakers.of(faster, census, true);
    List<Event> events = new ArrayList<>();
    int number = recorder.evaluation().selected().size();
    for (SeamState each : gated) {
      Seam seam = each.seam();
      Optional<Census.Stage> reopened =
          census
              .stage(seam)
              .filter(stage -> census.share(stage) >= Census.NEGLIGIBLE)
              .filter(
                  stage ->
                      !new MeasuredShare(census, stage).isMinor() || escapes(floors, seam, stage));
      if (reopened.isPresent()) {
        events.add(
            new Event.Reopened(
                seam.id(),
                "with the other seams on their strongest routes, it takes %s of the workload (%s)"
                    .formatted(
                        Figures.percent(census.share(reopened.get())), census.whole().file())));
        events.add(new Event.Selected(seam.id(), ++number));
      }
    }
    events.add(new Event.Retaken(census));
    recorder.record(events.toArray(Event[]::new));
  }

  /** A gate that held is not reopened for want of a floor. */
  private boolean escapes(FloorTaker floors, Seam seam, Census.Stage stage) {
    Floor floor = floors.floor(seam, stage).floor();
    return floor != null
        && new MeasuredShare(floors.census(), stage)
            .gateF(recorder.evaluation(), seam, floor.ceiling())
            .isEmpty();
  }
}
