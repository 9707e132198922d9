package warpeval.report.sections;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.measured.Census;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** What the census saw besides its table, and what it saw when it was taken again. */
record CensusNotes(Evaluation evaluation) {
  void addTo(Section.Builder page) {
    Map<String, SeamState> seams =
        evaluation.seams().stream()
            .collect(Collectors.toMap(state -> state.seam().id(), state -> state));
    Function<String, Prose> name =
        id -> Optional.ofNullable(seams.get(id)).map(Cells::seam).orElse(Prose.code(id));
    evaluation.census().ifPresent(census -> observations(page, census, name));
    Prose found =
        Prose.codes(
            evaluation.all(Event.SeamsFound.class).stream()
                .flatMap(event -> event.seams().stream())
                .map(Seam::symbol));
    if (!found.isEmpty()) {
      page.bullet(
          Note.observed(
              "Found by the profile", "{} lay outside the scope that was first approved.", found));
    }
    Set<String> numbered =
        evaluation.selected().stream().map(state -> state.seam().id()).collect(Collectors.toSet());
    evaluation.conclusion().orElse(List.of()).stream()
        .filter(gap -> !numbered.contains(gap.seam()))
        .forEach(gap -> page.bullet(Note.gap(gap, name.apply(gap.seam()))));
    evaluation.last(Event.Retaken.class).ifPresent(event -> retaken(page, event.census(), name));
    evaluation
        .all(Event.Reopened.class)
        .forEach(
            event ->
                page.bullet(
                    Note.measured(
                        "Gate F reopened", "for {}: {}.", name.apply(event.seam()), event.fact())));
  }

  private static void observations(
      Section.Builder page, Census census, Function<String, Prose> name) {
    for (Census.Stage stage : census.stages()) {
      Prose seam = name.apply(stage.seam());
      Optional.ofNullable(stage.hostFallback())
          .ifPresent(sign -> page.bullet(Note.observed("Host fallback", "in {}, {}.", seam, sign)));
      Optional.ofNullable(stage.tinyCalls())
          .ifPresent(
              sign -> page.bullet(Note.observed("Tiny dependent calls", "in {}, {}.", seam, sign)));
    }
    new TreeMap<>(census.unobserved())
        .forEach(
            (seam, why) ->
                page.bullet(Note.unknown("Not observed", "{}: {}.", name.apply(seam), why)));
  }

  private static void retaken(Section.Builder page, Census census, Function<String, Prose> name) {
    Prose shares =
        Prose.join(
            ", ",
            Stream.concat(
                census.stages().stream()
                    .map(
                        stage ->
                            Prose.of(
                                "{} in {}",
                                CensusSection.share(census, stage),
                                name.apply(stage.seam()))),
                census.others().stream()
                    .map(
                        spot ->
                            Prose.of(
                                "{} in {}", CensusSection.share(spot), CensusSection.name(spot)))));
    page.bullet(
        Note.measured(
            "With each seam's fastest route without Warp applied",
            "the workload takes {}{}.",
            Figure.time(census.whole()),
            shares.within(", and spends {}")));
  }
}
