package warpeval.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import warpeval.protocol.Census;
import warpeval.protocol.Event;
import warpeval.protocol.Figures;
import warpeval.protocol.SeamWork;

/** Gate F again: a stage that was too small may not be, once stage 5 has sped up its neighbours. */
record SecondCensus(Work work) {
  boolean reopensASeam() {
    int before = work.evaluation().selected().size();
    List<SeamWork> gated =
        work.evaluation().seams().stream()
            .filter(
                seam ->
                    seam.removal()
                        .filter(why -> why.stage() == 2 && why.title().equals("Gate F"))
                        .isPresent())
            .toList();
    // What this lacks leaves a gate in doubt, and must not hold up the other seams.
    gated.stream()
        .findFirst()
        .ifPresent(first -> work.attempt(first.seam().id(), () -> retake(gated)));
    return work.evaluation().selected().size() > before;
  }

  private void retake(List<SeamWork> gated) {
    Variant faster = Variant.together("strongest", work.measured(), Stage7Benchmark::strongest);
    if (faster.patches().isEmpty() || work.evaluation().retakenIsCurrent()) {
      return;
    }
    work.say("taking the census again, with the strongest routes applied");
    Supplier<Path> copy = () -> work.copies().of(faster);
    Map<String, String> variables = faster.variables(work.plan().device());
    var taker = new CensusTaker(work);
    Census census = taker.retake(copy, variables);
    for (SeamWork seam : gated) {
      census
          .stage(seam.seam())
          .ifPresent(
              stage -> {
                Event.FloorSettled floor = taker.floor(seam.seam(), census, stage, copy, variables);
                if (Stage2Profile.gateF(work, seam.seam(), stage, floor).isEmpty()) {
                  work.record(
                      new Event.Reopened(
                          seam.seam().id(),
                          "with the other seams on their strongest routes, it takes %s of the workload (%s)"
                              .formatted(
                                  Figures.percent(census.share(stage)), census.whole().file())));
                  work.record(
                      new Event.Selected(
                          seam.seam().id(), work.evaluation().selected().size() + 1));
                }
              });
    }
    work.record(new Event.Retaken(census));
  }
}
