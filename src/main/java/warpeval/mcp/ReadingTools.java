package warpeval.mcp;

import static warpeval.mcp.Fields.text;

import java.util.List;
import warpeval.engine.Doctor;

/** The tools that read a file or this host, and belong to no evaluation. */
final class ReadingTools {
  private ReadingTools() {}

  static List<Tool> all() {
    return List.of(
        new Tool(
            "validate",
            "Check that a report directory is whole, and that each of its figures traces to a raw"
                + " record.",
            Tool.Effect.READS,
            new Fields()
                .required("report", text("The report directory."))
                .optional("repo", text("Also check that each patch applies to this repository.")),
            "validation",
            call -> call.engine.validate(call.path("report"), call.pathOrNull("repo"))),
        // It takes no interpreter, since examining one runs it.
        new Tool(
            "doctor",
            "What this host can and cannot do, each gap with its fix.",
            Tool.Effect.READS,
            new Fields(),
            "doctor",
            call -> Doctor.examine(call.host, call.noChoices())));
  }
}
