package warpeval.terminal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;
import warpeval.report.directory.ReportDirectory;
import warpeval.report.sections.Outcome;

/**
 * What a person reads when a command ends.
 *
 * @param busy whether another command is working on the evaluation now
 * @param jobs how each of its jobs on a cluster stands
 */
public record StatusText(
    Evaluation evaluation,
    NextCommands next,
    boolean showsNvidiaDriver,
    boolean busy,
    List<String> jobs) {
  private static final int MOST_PACKAGES_SUGGESTED = 5;

  public String text() {
    List<String> lines =
        switch (evaluation.state()) {
          case AWAITING_INTENT, AWAITING_AUTHORIZATION ->
              FreshApproval.applies(evaluation)
                  ? new FreshApproval(evaluation, next, showsNvidiaDriver).lines()
                  : new Checkpoint(evaluation, next, showsNvidiaDriver).lines();
          case ABORT -> withReport(aborted());
          case NO_CANDIDATE -> noCandidate();
          case DECLINED ->
              List.of(
                  "DECLINED — the scope was refused, so Warp was not tested. This is no abort.",
                  "To approve it after all: " + nextCommand());
          case RUNNING -> running();
          case INCOMPLETE -> incomplete();
          case DELIVERED -> delivered();
        };
    return lines.stream().map(Quoting::oneLine).collect(joining("\n"));
  }

  private List<String> aborted() {
    Stream<String> corrections =
        evaluation.facts().bound().stream()
            .filter(fact -> evaluation.candidates().isEmpty() && fact.key().gate().isPresent())
            .filter(fact -> fact.value().equals(Fact.YES))
            .reduce((earlier, later) -> later)
            .map(
                fact ->
                    "If you bound [%d] by mistake: %s"
                        .formatted(
                            fact.passage(),
                            next.command("resume --fact " + fact.key().key() + "=no")))
            .stream();
    return Stream.concat(Stream.of(evaluation.abort().orElseThrow().abortSentence()), corrections)
        .toList();
  }

  private List<String> running() {
    String stage = " stage " + evaluation.stage();
    String head =
        busy
            ? "another command is at" + stage + "."
            : jobs.isEmpty()
                ? "the work is approved, and stopped at" + stage + ". Finished steps are kept."
                : "the sweeps of"
                    + stage
                    + " are with the cluster. `resume` collects them and goes on.";
    return Stream.of(
            List.of("RUNNING — " + head),
            jobs.stream().map(job -> "  " + job + ".").toList(),
            List.of("Next: " + (busy ? next.command("status") : nextCommand())))
        .flatMap(List::stream)
        .toList();
  }

  private List<String> noCandidate() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "NO CANDIDATE — nothing in scope is worth a hypothesis, and no gate applies. Nothing was"
            + " run.");
    lines.addAll(Checkpoint.reading(evaluation));
    evaluation
        .seams()
        .forEach(
            state ->
                state
                    .removal()
                    .ifPresent(
                        removal ->
                            lines.add(
                                "Observed: "
                                    + state.seam().symbol()
                                    + " is a "
                                    + removal.name()
                                    + " ("
                                    + removal.fact()
                                    + "): "
                                    + removal.why()
                                    + ".")));
    List<String> imported = evaluation.screened().importedPackages();
    String such =
        imported.isEmpty()
            ? ""
            : " This code imports "
                + imported.stream().limit(MOST_PACKAGES_SUGGESTED).collect(joining(", "))
                + ".";
    lines.add("Hot code is often in a dependency, which --package NAME reads too." + such);
    lines.add("--seam PATH::SYMBOL keeps a function in scope without a pattern.");
    if (evaluation.seams().stream()
        .anyMatch(
            state -> evaluation.facts().stated(state.seam()).holds(FactKey.SERIAL).isPresent())) {
      lines.add("If each step of the recurrence works on whole arrays, add --fact serial=no.");
    }
    return lines;
  }

  private static String words(Gap gap) {
    return gap.artifact().words() + ": " + gap.detail() + ".";
  }

  private List<String> incomplete() {
    Gap gap = evaluation.missing().orElseThrow();
    List<String> lines = new ArrayList<>(findings());
    evaluation.conclusion().orElseThrow().stream()
        .map(StatusText::words)
        .distinct()
        .limit(5)
        .forEach(
            each ->
                lines.add(
                    (each.equals(words(gap)) ? "INCOMPLETE — missing " : "Also missing: ") + each));
    if (gap.artifact() == Gap.Artifact.CUDA_DEVICE && showsNvidiaDriver) {
      lines.add(
          "This host has an NVIDIA driver. To see whether it is too old for Warp, or the GPU is"
              + " hidden: "
              + next.program()
              + " doctor");
    }
    List<String> all = new ArrayList<>(withReport(lines));
    List<String> commands = next.of(evaluation);
    all.add(
        (gap.artifact() == Gap.Artifact.CUDA_DEVICE
                ? "Next, on a machine with a GPU, with the report and the repository: "
                : "Next: ")
            + commands.get(0));
    commands.stream().skip(1).forEach(command -> all.add("  or: " + command));
    return all;
  }

  private List<String> delivered() {
    List<String> lines = new ArrayList<>(findings());
    evaluation
        .selected()
        .forEach(
            state ->
                state
                    .removal()
                    .ifPresent(
                        removal -> lines.add(state.label() + ": " + removal.abortSentence())));
    lines.add("DELIVERED — the report is " + new Outcome(evaluation).state() + ", and validates.");
    return withReport(lines);
  }

  private List<String> findings() {
    if (evaluation.census().isEmpty()) {
      return List.of();
    }
    List<String> lines = new ArrayList<>(new Outcome(evaluation).summary());
    for (SeamState state : evaluation.selected()) {
      state.dispute().ifPresent(why -> lines.add("For " + state.label() + ", " + why + "."));
      lines.addAll(CompilerText.lines(state));
    }
    return lines;
  }

  private List<String> withReport(List<String> lines) {
    return Stream.concat(
            lines.stream(),
            Stream.ofNullable(next.report())
                .map(directory -> "Report: " + directory + "/" + ReportDirectory.NAME + ".md"))
        .toList();
  }

  private String nextCommand() {
    return next.of(evaluation).get(0);
  }
}
