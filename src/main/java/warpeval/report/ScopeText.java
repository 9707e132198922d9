package warpeval.report;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Figures;
import warpeval.protocol.Plan;
import warpeval.protocol.Scope;

/** All that an approval would cover, in words. */
record ScopeText(Evaluation evaluation, boolean showsNvidiaDriver) {
  List<String> lines() {
    Scope scope = evaluation.scope().orElseThrow();
    List<String> lines = new ArrayList<>();
    String unserved =
        scope.unserved().isEmpty()
            ? ""
            : " No built-in recipe could serve "
                + Checkpoint.few(
                    scope.unserved().stream().map(id -> id.replaceFirst(".*::", "")).toList())
                + ".";
    lines.add(
        "Scope: stages 2 to 9 on "
            + Figures.count(scope.seams().size(), "seam")
            + ", in scratch copies, with your rights."
            + unserved);
    lines.add(
        scope.plan().get(Plan.Part.WORKLOAD).orElse(null) == null
            ? "  Runs: nothing yet. Without --workload 'COMMAND' the work stops INCOMPLETE."
            : "  Runs: "
                + scope.plan().get(Plan.Part.WORKLOAD).orElse(null)
                + "  (3 times, then up to 7 for each seam that it calls), and benchmarks of"
                + " captured calls");
    if (scope.plan().get(Plan.Part.CHECK).orElse(null) != null) {
      lines.add(
          "  Checks: "
              + scope.plan().get(Plan.Part.CHECK).orElse(null)
              + "  (once, then once for each patch)");
    }
    String extras =
        scope.extras().isEmpty()
            ? ""
            : "; if needed, also declared (" + Checkpoint.few(scope.extras()) + ")";
    String where =
        scope.plan().get(Plan.Part.PYTHON).orElse(null) == null
            ? "in a private environment"
            : "beside " + scope.plan().get(Plan.Part.PYTHON).orElse(null) + ", if it lacks them";
    lines.add("  Installs " + where + ": " + String.join(", ", scope.packages()) + extras);
    lines.add(
        "  GPU: "
            + scope.plan().device()
            + ", locked while it is measured. Cost: unknown until the workload has run.");
    if (!showsNvidiaDriver) {
      lines.add(
          "  Warning: this host shows no NVIDIA driver. Warp would be compiled, not measured, and"
              + " the run would end INCOMPLETE.");
    }
    return lines;
  }
}
