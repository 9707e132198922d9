package warpeval.terminal;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.state.SeamState;

/** What the compiler refused or left on the host, for a seam that no recipe serves. */
final class CompilerText {
  private static final int MOST_STATEMENTS = 3;

  private CompilerText() {}

  static List<String> lines(SeamState state) {
    if (state.servedByRecipe() || state.lowering().isEmpty()) {
      return List.of();
    }
    Lowering lowering = state.lowering().get();
    String seam = state.label() + " (" + state.seam().symbol() + ")";
    Lowering.Remark refusal = lowering.refusal();
    if (refusal != null) {
      return List.of(
          "The compiler refuses %s at %s: %s.".formatted(seam, refusal.place(), refusal.reason()));
    }
    List<Lowering.Remark> onHost = lowering.onHost();
    List<String> lines = new ArrayList<>();
    lines.add(
        "The compiler lowered "
            + (lowering.part() == null ? "" : lowering.part() + " of ")
            + seam
            + (onHost.isEmpty() ? "." : ". These statements stay on the host:"));
    onHost.stream()
        .limit(MOST_STATEMENTS)
        .forEach(statement -> lines.add("  " + statement.place() + ": " + statement.reason()));
    if (onHost.size() > MOST_STATEMENTS) {
      lines.add("  and " + (onHost.size() - MOST_STATEMENTS) + " more, which the report lists");
    }
    return lines;
  }
}
