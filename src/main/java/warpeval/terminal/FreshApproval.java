package warpeval.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Target;

/** The pause of an evaluation that was approved once: its scope grew, or it came from elsewhere. */
record FreshApproval(Evaluation evaluation, NextCommands next, boolean showsNvidiaDriver) {
  static boolean applies(Evaluation evaluation) {
    return evaluation.hasJustMoved() || !evaluation.pendingSeams().isEmpty();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(evaluation.hasJustMoved() ? arrival() : growth());
    lines.add("");
    lines.addAll(new ScopeText(evaluation, showsNvidiaDriver).lines());
    lines.add("");
    lines.add(
        "AWAITING AUTHORIZATION — Do you approve this scope? "
            + (evaluation.hasJustMoved()
                ? "Nothing runs until you do; --decline refuses."
                : "After --decline, `resume` goes on with the earlier one."));
    lines.add("Next: " + next.of(evaluation).get(0));
    return lines;
  }

  private List<String> growth() {
    Census census = evaluation.census().orElseThrow();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Measured: the profile found a hot stage outside the approved scope ("
                    + census.whole().file()
                    + ")."));
    for (Census.HotSpot spot : census.others()) {
      if (evaluation.pendingSeams().stream()
          .anyMatch(
              seam -> seam.path().equals(spot.path()) && seam.symbol().equals(spot.symbol()))) {
        lines.add(
            "  %s:%d %s: %s of the time%s"
                .formatted(
                    spot.path(),
                    spot.line(),
                    spot.symbol(),
                    Figures.percent(spot.timeShare()),
                    Optional.ofNullable(spot.memoryShare())
                        .map(share -> ", " + Figures.percent(share) + " of the memory")
                        .orElse("")));
      }
    }
    return lines;
  }

  private List<String> arrival() {
    Target target = evaluation.start().target();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Observed: this evaluation of %s was begun elsewhere, and the repository here has its %s."
            .formatted(target.name(), target.shortCommit()));
    lines.add(
        "All is captured, checked and measured again here. The contracts and these patches are"
            + " kept, and become code that runs, so read them first:");
    for (SeamState seam : evaluation.selected()) {
      seam.last(Event.ContractFrozen.class)
          .ifPresent(
              frozen ->
                  lines.add(
                      "  " + seam.label() + " " + seam.seam().symbol() + ": " + frozen.file()));
      seam.routes().stream()
          .flatMap(solution -> Stream.ofNullable(solution.patch()))
          .forEach(
              patch ->
                  lines.add(
                      "    "
                          + patch.file()
                          + ", with "
                          + ScopeText.visible(patch.enable())
                          + (patch.build() == null
                              ? ""
                              : ", built by: " + ScopeText.visible(patch.build()))));
    }
    return lines;
  }
}
