package warpeval.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Sbatch;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.state.Evaluation;

/** All that an approval would cover, in words. */
record ScopeText(Evaluation evaluation, boolean showsNvidiaDriver) {
  List<String> lines() {
    Scope scope = evaluation.scope().orElseThrow();
    Plan plan = scope.plan();
    List<String> lines = new ArrayList<>(List.of(heading(scope), workload(plan)));
    BiConsumer<Plan.Part, String> line =
        (part, text) ->
            plan.get(part).map(ScopeText::visible).map(text::formatted).ifPresent(lines::add);
    line.accept(Plan.Part.WINDOW, "  Window: each run stops after %s calls of a seam");
    line.accept(Plan.Part.BUILD, "  Builds: %s  (once for each route)");
    line.accept(Plan.Part.CHECK, "  Checks: %s  (once, then once for each patch)");
    line.accept(Plan.Part.TESTS, "  Tests: %s  (once, then once for each patch)");
    line.accept(Plan.Part.ORACLE, "  Oracle: %s  (on captured and made-up calls)");
    line.accept(
        Plan.Part.AUTHOR,
        "  Author: %s  (up to "
            + plan.get(Plan.Part.ATTEMPTS).orElseThrow()
            + " times for each patch that the tool cannot write; its patches are run)");
    lines.addAll(new EnvironmentText(evaluation.setup(), scope).lines());
    String warp = WarpRelease.in(scope);
    if (WarpRelease.isTooOld(warp)) {
      lines.add(
          "  Warning: the target asks for %s, and the built-in patches need %s or later. Unless you"
                  .formatted(warp, WarpRelease.OLDEST)
              + " raise that, or --python has a later Warp, the run would end INCOMPLETE.");
    }
    boolean cluster = plan.get(Plan.Part.RUNNER).equals(Optional.of("slurm"));
    if (cluster) {
      lines.add(
          "  Slurm: sbatch "
              + plan.get(Plan.Part.SBATCH)
                  .map(ScopeText::visible)
                  .orElse("with no options of yours")
              + "  (one job for the steps between sweeps, two sweeps for each seam, one for all"
              + " seams together)");
      if (!Sbatch.of(plan).namesCores()) {
        lines.add(
            "  Cores: --sbatch names none, so each job asks for up to "
                + Sbatch.USUAL_CORES
                + ". Baselines are timed on them: give production's with --cpus-per-task.");
      }
    }
    lines.add(
        "  GPU: "
            + plan.device()
            + ", locked while it is measured. Cost: "
            + plan.number(Plan.Part.BUDGET)
                .map(
                    seconds ->
                        "after "
                            + seconds
                            + " s, only the profile, the checks and one warm case for each route"
                            + " still run.")
                .orElse("estimated after the first run."));
    if (!showsNvidiaDriver && !cluster) {
      lines.add(
          "  Warning: this host shows no NVIDIA driver. Warp would be compiled, not measured, and"
              + " the run would end INCOMPLETE.");
    }
    return lines;
  }

  private static String heading(Scope scope) {
    String unserved =
        scope.unserved().isEmpty()
            ? ""
            : " No built-in recipe is likely to serve "
                + Checkpoint.few(
                    scope.unserved().stream().map(id -> id.replaceFirst(".*::", "")).toList())
                + ".";
    if (scope.ownCode()) {
      return "Scope: stages 2 to 9 on the target's own code, as the profile chooses, in scratch"
          + " copies, with your rights. `start --seam` narrows it.";
    }
    return "Scope: stages 2 to 9 on "
        + Figures.count(scope.seams().size(), "seam")
        + ", in scratch copies, with your rights."
        + (scope.seams().size() > 1 ? " The profile picks among them." : "")
        + unserved;
  }

  private static String workload(Plan plan) {
    return plan.get(Plan.Part.WORKLOAD)
        .map(
            command ->
                "  Runs: "
                    + visible(command)
                    + "  (3 times, then up to 12 more for each seam that goes on and 9 for each"
                    + " route), and benchmarks of captured and resized calls")
        .orElse(
            "  Runs: nothing yet. Without --workload 'COMMAND', a typical run from the repository's"
                + " root, the work stops INCOMPLETE.");
  }

  /** A line break starts another command, so it must not pass for a space. */
  static String visible(String command) {
    return command.replace("\n", "\\n");
  }
}
