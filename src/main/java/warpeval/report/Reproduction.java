package warpeval.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.Hashes;
import warpeval.io.Quoting;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Plan;
import warpeval.protocol.Regime;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Settings;
import warpeval.protocol.Target;

/** The commands of {@code benchmarks/README.md}. */
public record Reproduction(String start, List<String> drivers) {
  static Reproduction of(Evaluation evaluation) {
    Target target = evaluation.start().target();
    Settings settings = evaluation.settings();
    List<String> start =
        new ArrayList<>(
            List.of(
                "warp-eval start \"$REPO\"",
                target.inGit() ? "--rev " + target.commit() : "--worktree"));
    evaluation.selected().forEach(work -> start.add(option("seam", work.seam().id())));
    settings
        .plan()
        .get(Plan.Part.WORKLOAD)
        .ifPresent(command -> start.add(option("workload", command)));
    settings.plan().get(Plan.Part.CHECK).ifPresent(command -> start.add(option("check", command)));
    settings.plan().get(Plan.Part.PYTHON).ifPresent(path -> start.add("--python \"$PYTHON\""));
    Optional.ofNullable(settings.tolerance())
        .ifPresent(tolerance -> start.add(option("tolerance", tolerance.text())));
    evaluation.intent().ifPresent(intent -> start.add(option("intent", intent.word())));
    return new Reproduction(
        String.join(" ", start),
        evaluation.selected().stream().flatMap(work -> drivers(settings, work)).toList());
  }

  static String requirements(Event.EnvironmentReady ready) {
    return new TreeMap<>(ready.packages())
        .entrySet().stream()
            .map(each -> Quoting.oneLine(each.getKey() + "==" + each.getValue()) + "\n")
            .collect(Collectors.joining());
  }

  private static Stream<String> drivers(Settings settings, SeamWork work) {
    return work.all(Event.Measured.class).stream()
        .map(Event.Measured::sweep)
        .filter(sweep -> !sweep.measurements().isEmpty())
        .map(
            sweep -> {
              List<String> variants =
                  sweep.measurements().stream()
                      .map(each -> Regime.variantOf(each.name()))
                      .distinct()
                      .toList();
              return "python driver_b%d.py --captures \"$SCRATCH/captures/%s\" --copies \"$SCRATCH/copies\" --device %s --out again.jsonl %s  # %s"
                  .formatted(
                      work.number(),
                      Hashes.brief(work.seam().id()),
                      settings.plan().device(),
                      String.join(" ", variants),
                      sweep.measurements().get(0).file());
            });
  }

  private static String option(String name, String value) {
    return "--" + name + " " + Quoting.shell(Quoting.oneLine(value));
  }
}
