package warpeval.report.sections;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Target;
import warpeval.report.document.Block;
import warpeval.report.document.Prose;
import warpeval.report.document.ReportFiles;
import warpeval.report.document.Section;

/** The lines above the first section: what was evaluated, what was approved and how it ended. */
record Opening(Evaluation evaluation) {
  Section section() {
    Target target = evaluation.start().target();
    var outcome = new Outcome(evaluation);
    Prose subsystem =
        Prose.join(", ", evaluation.selected().stream().map(state -> state.seam().symbol()))
            .or(Prose.of("screened seams"));
    Stream<Block> head =
        Stream.of(
            line("schema", "Report schema:", Prose.code(Report.SCHEMA)),
            new Block.Heading(
                1, Prose.of("{} Warp evaluation evidence — {}", target.name(), subsystem)),
            line(
                "pin",
                "Commit",
                Prose.of(
                    "{}{} · {} {} · {} nothing was applied to the target.",
                    Prose.code(target.commit()),
                    kindOfPin(target),
                    Prose.strong("Date"),
                    evaluation.start().date(),
                    Prose.strong("Status"))),
            line("pin", "Authorization:", authorization()),
            line(
                "state",
                "Evaluation state:",
                Prose.of("{}{}", outcome.state(), outcome.detail().within(" — {}"))));
    List<Block> summary = new ArrayList<>();
    new Summary(evaluation)
        .sentences()
        .forEach(sentence -> summary.add(new Block.Paragraph("summary", sentence)));
    new TriedTable(evaluation, evaluation.selected().stream().limit(Summary.MOST_SEAMS).toList())
        .block()
        .ifPresent(table -> summary.add(Summary.UP_TO_THE_SHARES, table));
    return new Section("opening", Prose.EMPTY, Stream.concat(head, summary.stream()).toList());
  }

  private static Prose kindOfPin(Target target) {
    String base = target.base();
    return base == null
        ? Prose.of(" (a content hash)").onlyIf(!target.inGit())
        : Prose.of(
            " (a content hash of the files on disk, which {} lists; commit {} was checked out)",
            Prose.file(ReportFiles.TARGET_FILES),
            Prose.code(base));
  }

  private static Block line(String role, String label, Prose text) {
    return new Block.Paragraph(role, Prose.of("{} {}", Prose.strong(label), text));
  }

  private Prose authorization() {
    String scope =
        evaluation
            .last(Event.Approved.class)
            .map(
                approved ->
                    "Approved: stages 2 to 9 on "
                        + (approved.scope().ownCode()
                            ? "the target's own code, as the profile chooses"
                            : Figures.count(approved.scope().seams().size(), "seam")))
            .orElse("Nothing has been approved on this host");
    String intent =
        evaluation
            .answer()
            .map(answer -> answer.word() + " (" + answer.meaning() + ")")
            .or(
                () ->
                    evaluation
                        .intentQuestion()
                        .permission()
                        .map(fact -> "optional, as stated in " + fact.source().cite()))
            .orElse("not settled");
    Prose words =
        Prose.join(
            " ",
            evaluation.all(Event.Approved.class).stream()
                .map(Event.Approved::words)
                .filter(said -> !said.isBlank())
                .distinct()
                .map(Prose::quoted));
    return Prose.of("intent {}. {}.{}", intent, scope, words.within(" In the user's words: {}"));
  }
}
