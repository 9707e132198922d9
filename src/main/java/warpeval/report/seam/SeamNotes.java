package warpeval.report.seam;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** What was expected of Warp for a seam, what its patches cost, and what is still missing. */
public record SeamNotes(Evaluation evaluation, SeamState state) {
  void addTo(Section.Builder page) {
    page.heading("Hypothesis, contract and costs");
    state
        .last(Event.Hypothesized.class)
        .ifPresent(
            event ->
                event
                    .claims()
                    .forEach(
                        claim ->
                            page.bullet(
                                Note.of(
                                    claim.topic(), claim.label(), Prose.of("{}", claim.text())))));
    state.last(Event.ContractFrozen.class).ifPresent(frozen -> page.bullet(contract(frozen)));
    state
        .dispute()
        .ifPresent(why -> page.bullet(Note.observed("Recipe", "{}.", CompilerNotes.reason(why))));
    new CompilerNotes(state).addTo(page);
    state
        .routes()
        .forEach(
            route -> state.compiled(route).ifPresent(built -> page.bullet(build(route, built))));
    state.routes().stream()
        .filter(route -> route.onWarp() && route.status() != Route.Status.FAILED)
        .forEach(
            route ->
                Optional.ofNullable(route.patch())
                    .ifPresent(patch -> page.bullet(costs(route, patch))));
    evaluation.settings().unmeasurableObjectives().forEach(objective -> objective(page, objective));
    page.heading("Gaps");
    evaluation.conclusion().orElse(List.of()).stream()
        .filter(gap -> gap.seam().equals(state.seam().id()))
        .forEach(gap -> page.bullet(Note.gap(gap, Prose.EMPTY)));
    state.sweep().ifPresent(sweep -> leftOut(sweep).forEach(page::bullet));
  }

  /** One note for each reason. */
  public static Stream<Prose> leftOut(Sweep sweep) {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    new TreeMap<>(sweep.unmeasured())
        .forEach((what, why) -> byReason.computeIfAbsent(why, key -> new ArrayList<>()).add(what));
    return byReason.entrySet().stream()
        .map(
            entry ->
                Note.unknown(
                    "Not measured",
                    "{}: {}.",
                    Prose.join(
                        ", ",
                        entry.getValue().stream()
                            .map(
                                what ->
                                    what.contains("_")
                                        ? Prose.code(what)
                                        : what.replaceFirst("^totals$", "some totals"))),
                    entry.getKey()));
  }

  private static Prose contract(Event.ContractFrozen frozen) {
    Contract contract = frozen.contract();
    return Note.observed(
        "Contract",
        "{}. Every item, and whether it is stated, observed or assumed, is in {}.",
        Prose.join(
            "; ",
            Stream.of(Promise.ORDER, Promise.WHOLE_RUN, Promise.OWNERSHIP, Promise.KEPT)
                .flatMap(promise -> contract.items().stream().filter(promise::isOf))
                .map(item -> item.name() + ": " + item.text())),
        Prose.file(frozen.file()));
  }

  private static Prose build(Route route, Event.Compiled compiled) {
    return Note.observed(
        "CUDA build",
        "the patch {} compiles to PTX for sm_{} ({}; {}).",
        Prose.code(route.name()),
        compiled.architecture(),
        Figures.count(compiled.kernels(), "kernel"),
        Prose.file(compiled.file()));
  }

  private static Prose costs(Route route, Route.Patch patch) {
    return Note.observed(
        "Costs of the Warp patch",
        "{}, written by {}, adds {}. It needs warp-lang{}, an NVIDIA GPU, compilation at run time"
            + " and a writable kernel cache{}.{}",
        Prose.code(route.name()),
        route.author().words(),
        Figures.count(patch.addedLines(), "line"),
        patch.addsExtra() ? " (declared as an extra)" : "",
        Prose.code(requireNonNullElse(patch.build(), "")).within(", and the build step {}"),
        Prose.code(patch.enable()).within(" It is switched on by {}."));
  }

  /** Anything but time and memory counts as a benefit only where the user named it. */
  private void objective(Section.Builder page, Objective objective) {
    page.heading("Objective: " + objective.word());
    List<Route> patched = state.routes().stream().filter(route -> route.patch() != null).toList();
    if (patched.isEmpty()) {
      page.bullet(Note.unknown("Patches", "none has been written to observe."));
    }
    for (Route route : patched) {
      Route.Patch patch = requireNonNull(route.patch());
      page.bullet(
          Note.observed(
              "Patch",
              "{} {} ({}).",
              Prose.code(route.name()),
              observation(objective, route, patch),
              Prose.file(patch.file())));
    }
  }

  private String observation(Objective objective, Route route, Route.Patch patch) {
    return switch (objective) {
      case AUTODIFF ->
          "is held to this on gradients: "
              + state
                  .contract()
                  .map(contract -> contract.item(Promise.GRADIENTS).text())
                  .orElse("nothing yet");
      case PACKAGING ->
          patch.addsExtra()
              ? "declares an extra, which the default install leaves out"
              : route.onWarp()
                  ? "needs warp-lang, and declares no extra for it"
                  : "declares no extra";
      default -> "adds " + Figures.count(patch.addedLines(), "line");
    };
  }
}
