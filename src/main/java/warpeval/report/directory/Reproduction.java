package warpeval.report.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Target;

/**
 * The commands of {@code benchmarks/README.md}, as a POSIX shell takes them.
 *
 * @param listed whether the target is a working tree, whose files the report lists
 * @param host the options that belong to a host, and so do not travel with the journal
 * @param frozen whether {@code requirements.txt} is there
 * @param afresh the commands of a new evaluation with the same settings
 */
record Reproduction(
    String target,
    boolean listed,
    String host,
    boolean frozen,
    List<Rerun> reruns,
    List<String> afresh) {
  private static final Set<Plan.Part> OF_THE_HOST =
      EnumSet.of(Plan.Part.DEVICE, Plan.Part.RUNNER, Plan.Part.SBATCH);
  private static final Set<Plan.Part> IN_SECONDS =
      EnumSet.of(Plan.Part.BUDGET, Plan.Part.WAIT, Plan.Part.TIMEOUT);

  static Reproduction of(Evaluation evaluation, List<String> drivers) {
    return new Reproduction(
        evaluation.start().target().shortCommit(),
        evaluation.start().target().base() != null,
        Stream.concat(
                Stream.of("--python \"$PYTHON\""),
                options(evaluation.settings().plan(), OF_THE_HOST::contains))
            .collect(joining(" ")),
        evaluation.last(Event.EnvironmentReady.class).isPresent(),
        evaluation.selected().stream()
            .flatMap(state -> Rerun.of(evaluation, state, drivers).stream())
            .toList(),
        Stream.of(
                Stream.of(start(evaluation)),
                waivers(evaluation),
                Stream.of("warp-eval authorize --stage 2"),
                evaluation.selected().stream().flatMap(Reproduction::handedIn))
            .flatMap(commands -> commands)
            .toList());
  }

  /** An index may hold a stranger's package under the target's own name. */
  static String requirements(Event.EnvironmentReady ready) {
    List<String> own = requireNonNullElse(ready.own(), List.of());
    return new TreeMap<>(ready.packages())
        .entrySet().stream()
            .map(
                each ->
                    (own.contains(each.getKey()) ? "# From the target: " : "")
                        + Quoting.oneLine(each.getKey() + "==" + each.getValue())
                        + "\n")
            .collect(joining());
  }

  private static String start(Evaluation evaluation) {
    Target target = evaluation.start().target();
    Settings settings = evaluation.settings();
    List<String> words =
        new ArrayList<>(
            List.of(
                "warp-eval start \"$REPO\"",
                target.inGit() ? "--rev " + target.commit() : "--worktree",
                "--python \"$PYTHON\""));
    target
        .packages()
        .forEach(name -> words.add(option("package", name.replaceFirst("\\.py$", ""))));
    evaluation.selected().forEach(state -> words.add(option("seam", state.seam().id())));
    options(settings.plan(), part -> part != Plan.Part.PYTHON).forEach(words::add);
    if (!settings.objectives().equals(Settings.NONE.overDefaults().objectives())) {
      settings.objectives().forEach(objective -> words.add(option("objective", objective.word())));
    }
    settings.requirements().forEach(rule -> words.add(option("require", rule.text())));
    Optional.ofNullable(settings.tolerance())
        .ifPresent(tolerance -> words.add(option("tolerance", tolerance.text())));
    List<SeamState> selected = evaluation.selected();
    // `start` refuses a fact that covers none of its seams.
    evaluation.facts().direct().stream()
        .filter(
            fact ->
                selected.isEmpty()
                    || selected.stream().anyMatch(state -> fact.covers(state.seam())))
        .forEach(
            fact ->
                words.add(
                    option(
                        "fact",
                        fact.key().key()
                            + (fact.scope().isEmpty() ? "" : "@" + fact.scope())
                            + "="
                            + fact.value())));
    // An answer would lift the ban that left no seam.
    evaluation
        .intent()
        .filter(intent -> intent == Intent.NO || !evaluation.candidates().isEmpty())
        .ifPresent(intent -> words.add(option("intent", intent.word())));
    return String.join(" ", words);
  }

  private static Stream<String> options(Plan plan, Predicate<Plan.Part> wanted) {
    return Stream.of(Plan.Part.values())
        .filter(part -> wanted.test(part) && !plan.get(part).equals(Plan.DEFAULTS.get(part)))
        .flatMap(
            part ->
                plan
                    .get(part)
                    .map(
                        value ->
                            option(
                                part.name().toLowerCase(Locale.ROOT),
                                value + (IN_SECONDS.contains(part) ? "s" : "")))
                    .stream());
  }

  private static Stream<String> waivers(Evaluation evaluation) {
    return evaluation.all(Event.Waived.class).stream()
        .map(
            waived ->
                "warp-eval waive " + word(waived.route()) + " " + option("say", waived.words()));
  }

  private static Stream<String> handedIn(SeamState state) {
    return state.routes().stream()
        .filter(
            route ->
                route.author() == Route.Author.PERSON
                    && route.status() != Route.Status.FAILED
                    && route.patch() != null)
        .sorted(Comparator.comparing(Route::onWarp))
        .map(
            route -> {
              Route.Patch patch = requireNonNull(route.patch());
              return String.join(
                      " ",
                      "warp-eval solution add \"$REPORT\"/" + word(patch.file()),
                      option("seam", state.seam().id()),
                      option("kind", route.onWarp() ? "warp" : "baseline"),
                      option("name", route.name()),
                      option("enable", patch.enable()))
                  + Optional.ofNullable(patch.build())
                      .map(build -> " " + option("build", build))
                      .orElse("");
            });
  }

  /** A value that starts with a dash would be taken for an option, unless it is attached. */
  private static String option(String name, String value) {
    return "--" + name + (value.startsWith("-") ? "=" : " ") + word(value);
  }

  /** One shell word on one printable line, whatever the text holds. */
  static String word(String text) {
    if (Quoting.oneLine(text).equals(text)) {
      return Quoting.shell(text);
    }
    var escaped = new StringBuilder();
    for (byte next : text.getBytes(UTF_8)) {
      escaped.append(
          next >= ' ' && next < 127 && next != '\\'
              ? String.valueOf((char) next)
              : String.format(Locale.ROOT, "\\0%03o", next & 0xFF));
    }
    return "\"$(printf %b " + Quoting.shell(escaped.toString()) + ")\"";
  }
}
