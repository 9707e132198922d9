package warpeval.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Gap;

/**
 * What a person reads when a command ends.
 *
 * @param busy whether another command is working on the evaluation now
 */
public record StatusText(
    Evaluation evaluation, NextCommands next, boolean showsNvidiaDriver, boolean busy) {
  private static final int MOST_PACKAGES_SUGGESTED = 5;

  public String text() {
    List<String> lines =
        switch (evaluation.state()) {
          case AWAITING_INTENT, AWAITING_AUTHORIZATION ->
              new Checkpoint(evaluation, next, showsNvidiaDriver).lines();
          case ABORT -> withReport(List.of(evaluation.abort().orElseThrow().abortSentence()));
          case NO_CANDIDATE -> noCandidate();
          case DECLINED ->
              List.of(
                  "DECLINED — the scope was refused, so Warp was not tested. This is no abort.",
                  "To approve it after all: " + nextCommand());
          case RUNNING ->
              busy
                  ? List.of(
                      "RUNNING — another command is at stage " + evaluation.stage() + ".",
                      "Next: " + next.command("status"))
                  : List.of(
                      "RUNNING — the work is approved, and stopped at stage "
                          + evaluation.stage()
                          + ". Finished steps are kept.",
                      "Next: " + nextCommand());
          case INCOMPLETE -> incomplete();
          case DELIVERED -> delivered();
        };
    return lines.stream().map(Quoting::oneLine).collect(joining("\n"));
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
            work ->
                work.removal()
                    .ifPresent(
                        removal ->
                            lines.add(
                                "Observed: "
                                    + work.seam().symbol()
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
    lines.add(
        "Hot code is often in a dependency, which --package NAME --python EXE reads too." + such);
    lines.add("--seam PATH::SYMBOL keeps a function in scope without a pattern.");
    return lines;
  }

  private List<String> incomplete() {
    Gap gap = evaluation.missing().orElseThrow();
    List<String> lines = new ArrayList<>(findings());
    evaluation.conclusion().orElseThrow().stream()
        .distinct()
        .limit(5)
        .forEach(
            each ->
                lines.add(
                    (each.equals(gap) ? "INCOMPLETE — missing " : "Also missing: ")
                        + each.artifact().words()
                        + ": "
                        + each.detail()
                        + "."));
    List<String> all = new ArrayList<>(withReport(lines));
    String lead =
        switch (gap.artifact()) {
          case CUDA_DEVICE -> "Next, where this state folder and a GPU are both present: ";
          case PATCH -> "The evaluation can go no further without one. To check the report: ";
          default -> "Next: ";
        };
    all.add(lead + nextCommand());
    return all;
  }

  private List<String> delivered() {
    List<String> lines = new ArrayList<>(findings());
    evaluation
        .selected()
        .forEach(
            work ->
                work.removal()
                    .ifPresent(
                        removal -> lines.add(work.label() + ": " + removal.abortSentence())));
    lines.add("DELIVERED — the report is " + new Outcome(evaluation).state() + ", and validates.");
    return withReport(lines);
  }

  private List<String> findings() {
    return evaluation.census().isEmpty() ? List.of() : new Outcome(evaluation).summary();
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
