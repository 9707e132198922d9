package warpeval.report.directory;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Hashes;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;

/** The commands that run one seam's delivered driver by hand, and the records that it gave. */
record Rerun(String seam, List<String> files, List<String> commands) {
  /** Empty where no driver ran: the seam has no sweep, or was timed inside the workload. */
  static Optional<Rerun> of(Evaluation evaluation, SeamState state, List<String> drivers) {
    Optional<String> latest =
        drivers.stream()
            .filter(file -> file.matches("benchmarks/driver_b" + state.number() + "(-\\d+)?\\.py"))
            .max(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
    return state
        .sweep()
        .filter(sweep -> !sweep.live() && !sweep.measurements().isEmpty())
        .flatMap(
            sweep ->
                latest.map(
                    driver ->
                        new Rerun(
                            state.label(),
                            sweep.measurements().stream()
                                .map(Measurement::file)
                                .distinct()
                                .toList(),
                            commands(evaluation, state, sweep, driver))));
  }

  private static List<String> commands(
      Evaluation evaluation, SeamState state, Sweep sweep, String driver) {
    Plan plan = evaluation.settings().plan();
    String folder = "b" + state.number();
    List<String> routes =
        state.timedRoutes().stream()
            .filter(name -> sweep.of(name, Regime.WARM).isPresent())
            .toList();
    // A patch's paths start at the repository's root, and a copy at the target's folder.
    long depth =
        1 + evaluation.start().target().prefix().chars().filter(next -> next == '/').count();
    List<String> commands = new ArrayList<>(List.of("mkdir " + folder));
    for (String name : routes) {
      String copy = Reproduction.word(folder + "/" + name);
      commands.add("cp -R \"$SCRATCH/copies/baseline\" " + copy);
      state
          .route(name)
          .map(Route::patch)
          .ifPresent(
              patch -> {
                commands.add(
                    "patch --binary -p"
                        + depth
                        + " -d "
                        + copy
                        + " < \"$REPORT\"/"
                        + Reproduction.word(patch.file()));
                Stream.concat(plan.get(Plan.Part.BUILD).stream(), Stream.ofNullable(patch.build()))
                    .forEach(
                        build ->
                            commands.add(
                                "(cd "
                                    + copy
                                    + " && REPO=$PWD sh -c "
                                    + Reproduction.word(build)
                                    + ")"));
              });
    }
    commands.add(
        "\"$PYTHON\" \"$REPORT/%s\" --captures \"$SCRATCH/captures/%s\" --copies %s --out %s.jsonl --device %s%s %s"
            .formatted(
                driver,
                Hashes.brief(state.seam().id()),
                folder,
                folder,
                Reproduction.word(plan.device()),
                sweep.sizes().stream()
                    .flatMap(series -> Stream.ofNullable(series.capBytes()))
                    .findFirst()
                    .map(cap -> " --memory-cap " + cap)
                    .orElse(""),
                routes.stream().map(Reproduction::word).collect(joining(" "))));
    return commands;
  }
}
