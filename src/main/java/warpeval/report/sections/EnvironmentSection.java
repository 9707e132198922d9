package warpeval.report.sections;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.report.document.Cells;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.ReportFiles;
import warpeval.report.document.Section;

/** Where the figures were taken, and where the means to take them again are. */
record EnvironmentSection(Evaluation evaluation, List<String> drivers) {
  private static final List<String> NAMED_PACKAGES =
      List.of("numpy", "scipy", "torch", "jax", "numba", "warp-lang");

  Section section() {
    var page = new Section.Builder();
    Optional<Event.EnvironmentReady> ready = evaluation.last(Event.EnvironmentReady.class);
    ready.ifPresentOrElse(
        found -> host(page, found),
        () ->
            page.bullet(
                Note.unknown(
                    "Versions, cores and threads",
                    "{}, since no environment has been made.",
                    Prose.NOT_AVAILABLE)));
    if (ready.isPresent() && evaluation.last(Event.SetupsFound.class).isPresent()) {
      page.bullet(Note.observed("Python environment", "{}.", origin(evaluation.setup())));
    }
    page.bullet(device(ready.map(found -> found.env().get("driver")).orElse("not available")));
    evaluation
        .last(Event.Isolated.class)
        .map(EnvironmentSection::isolation)
        .ifPresent(page::bullet);
    List<Sweep> sweeps =
        evaluation.all(Event.Measured.class).stream().map(Event.Measured::sweep).toList();
    page.bullet(
        sweeps.isEmpty()
            ? Note.unknown(
                "Timer and cache", "n/a, since no sweep has run and nothing was synchronized.")
            : Note.observed(
                "Timer and cache",
                "each case has a fresh process, and the timer synchronizes every live device before"
                    + " it starts and before it stops. A cold case starts with an empty kernel"
                    + " cache."));
    Prose locks =
        Cells.perSeam(
            evaluation.selected(),
            state -> Prose.of("{}", state.sweep().map(Sweep::lock).orElse("")));
    page.bullet(Note.observed("GPU lock", "{}.", locks.or(Prose.of("none was held"))));
    page.paragraph(
        Prose.of(
            "The commands are in {}{}. Every answer, approval and result is in {}.",
            Prose.file(ReportFiles.COMMANDS),
            Prose.of(
                    ", for {} and the harness {}",
                    Prose.join(", ", drivers.stream().map(Prose::file)),
                    Prose.file("benchmarks/measure.py"))
                .onlyIf(!drivers.isEmpty()),
            Prose.file(ReportFiles.JOURNAL)));
    long patches =
        evaluation.selected().stream()
            .flatMap(state -> state.routes().stream())
            .filter(route -> route.patch() != null)
            .count();
    page.paragraph(
        Prose.of(
            "{} patches: {} · drivers: {} · sweeps: {}",
            Prose.strong("Artifacts:"),
            patches,
            drivers.size(),
            sweeps.size()));
    return page.build("environment", Prose.of("Environment and reproduction"));
  }

  /** An interpreter's path means nothing to a reader elsewhere. */
  private static String origin(Setup setup) {
    return setup.build() == null ? setup.kind().words() : setup.describe();
  }

  private static void host(Section.Builder page, Event.EnvironmentReady ready) {
    Map<String, Object> env = ready.env();
    Prose versions =
        Prose.join(
            "",
            NAMED_PACKAGES.stream()
                .filter(ready.packages()::containsKey)
                .map(name -> ", " + name + " " + ready.packages().get(name)));
    page.bullet(
        Note.observed(
            "Versions",
            "Python {}{}, on {}. Every package is in {}.",
            env.getOrDefault("python", "unknown"),
            versions,
            env.getOrDefault("os", "an unknown system"),
            Prose.file(ReportFiles.REQUIREMENTS)));
    Stream<String> limits =
        env.get("threads") instanceof Map<?, ?> set
            ? set.entrySet().stream().map(limit -> limit.getKey() + "=" + limit.getValue()).sorted()
            : Stream.empty();
    page.bullet(
        Note.observed(
            "Cores and threads",
            "usable cores: {}, of {}; thread limits: {}.",
            requireNonNullElse(env.get("cores"), "unknown"),
            requireNonNullElse(env.get("cpu"), "an unknown CPU"),
            Prose.codes(limits).or(Prose.of("none set"))));
  }

  private static Prose isolation(Event.Isolated isolated) {
    return Note.observed(
        "Scratch copies",
        "{}{}{}",
        isolated.shielded()
            ? "writes to the target's own path were kept from it."
            : "this host cannot keep writes from the target's own path, so a change there stops the"
                + " work.",
        Prose.codes(isolated.standIns().stream())
            .within(" Links that leave the project led to copies of what they name: {}."),
        Prose.codes(isolated.shared().stream())
            .within(
                isolated.shielded()
                    ? " Read in place, with writes kept from them too: {}."
                    : " Used in place, where a write would reach them: {}."));
  }

  private Prose device(Object driver) {
    return evaluation
        .last(Event.DeviceProbed.class)
        .map(Event.DeviceProbed::device)
        .map(
            device ->
                Note.observed(
                    "CUDA device",
                    "{}, {}, architecture {}, driver {}.",
                    device.alias(),
                    device.name(),
                    device.architecture(),
                    driver))
        .orElse(
            Note.unknown(
                "CUDA device",
                "{}, and so neither is its architecture or its driver.",
                Prose.NOT_AVAILABLE));
  }
}
