package warpeval.mcp;

import static warpeval.mcp.ArgumentSchema.text;

import java.util.List;
import java.util.Map;
import warpeval.engine.commands.EvidenceQueries;
import warpeval.engine.upkeep.Doctor;
import warpeval.protocol.measured.Figures;

/** The tools that read a file or this host, and belong to no evaluation. */
final class ReadingTools {
  private ReadingTools() {}

  static List<Tool> all() {
    return List.of(
        new Tool(
            "evidence",
            "Say what profiles or traces show, and what they cannot. To let one decide a gate, pass"
                + " it to start as `profile`.",
            Tool.Effect.READS,
            new ArgumentSchema()
                .required(
                    "files",
                    ArgumentSchema.list(
                        Map.of("type", "string"),
                        "cProfile, speedscope, collapsed stacks, PyTorch, Nsight stats and others."
                            + " The format is recognized.")),
            "evidence",
            call ->
                new EvidenceQueries(call.host)
                    .evidence(
                        call.arguments
                            .path("files")
                            .valueStream()
                            .map(file -> call.noChoices().resolve(file.asText()))
                            .toList())
                    .document()),
        new Tool(
            "compare",
            "Compare two traces, or two report directories, and say whether they are comparable.",
            Tool.Effect.READS,
            new ArgumentSchema()
                .required("baseline", text("The earlier one."))
                .required("candidate", text("The later one."))
                .optional(
                    "ratio",
                    Map.of(
                        "type",
                        "number",
                        "description",
                        "The rise that counts as a regression. Default: "
                            + Figures.DIFFERENCE
                            + ".")),
            "comparison",
            call ->
                new EvidenceQueries(call.host)
                    .compare(
                        call.path("baseline"),
                        call.path("candidate"),
                        call.arguments.path("ratio").asDouble(Figures.DIFFERENCE))
                    .document()),
        new Tool(
            "validate",
            "Check that a report directory is whole, and that each of its figures traces to a raw"
                + " record.",
            Tool.Effect.READS,
            new ArgumentSchema()
                .required("report", text("The report directory."))
                .optional("repo", text("Also check that each patch applies to this repository.")),
            "validation",
            call -> call.engine.validate(call.path("report"), call.pathOrNull("repo"))),
        // It takes no interpreter, since examining one runs it.
        new Tool(
            "doctor",
            "What this host can and cannot do, each gap with its fix.",
            Tool.Effect.READS,
            new ArgumentSchema(),
            "doctor",
            call -> Doctor.examine(call.host, call.noChoices())));
  }
}
