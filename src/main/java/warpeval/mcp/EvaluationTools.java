package warpeval.mcp;

import static warpeval.mcp.ArgumentSchema.flag;
import static warpeval.mcp.ArgumentSchema.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import warpeval.choices.Choices;
import warpeval.choices.ConfigFile;
import warpeval.engine.commands.ModelCommands;
import warpeval.engine.session.Status;
import warpeval.io.Json;
import warpeval.repo.snapshots.Snapshots;

/** The tools that start an evaluation, look at it and take it further. */
final class EvaluationTools {
  private EvaluationTools() {}

  static List<Tool> all() {
    return List.of(
        new Tool(
            "start",
            "Read a Python repository for stages that Warp could serve, check the gates, and pause."
                + " It runs nothing. Give the workload that the person says is representative;"
                + " never invent one.",
            Tool.Effect.RECORDS,
            Options.addTo(
                new ArgumentSchema()
                    .required(
                        "repo",
                        text(
                            "A git repository, a folder, or a git URL, which the person is asked to"
                                + " confirm.")),
                any -> true),
            "status",
            call -> ToolCall.shortened(start(call))),
        new Tool(
            "status",
            "Where an evaluation stands. `message` is for the person, and `next` holds commands for"
                + " their terminal.",
            Tool.Effect.READS,
            ArgumentSchema.withId()
                .optional("all_seams", flag("List every seam, not only the first few.")),
            "status",
            EvaluationTools::status),
        new Tool(
            "list",
            "All evaluations of this user, oldest first.",
            Tool.Effect.READS,
            new ArgumentSchema(),
            "list",
            EvaluationTools::list),
        new Tool(
            "resume",
            "Go on with approved work after an interruption, or with what an INCOMPLETE evaluation"
                + " lacks. It may take many minutes; if cancelled, finished steps are kept. Before"
                + " approval it only corrects the options. After it, the person is asked to confirm"
                + " any option.",
            Tool.Effect.RUNS,
            Options.addTo(ArgumentSchema.withId(), choice -> !choice.startOnly()),
            "status",
            call -> ToolCall.shortened(resume(call))),
        new Tool(
            "take_over",
            "Go on here with a report directory that was begun on another machine. The person is"
                + " asked whether it is theirs. It runs nothing: call request_approval afterwards.",
            Tool.Effect.RECORDS,
            Options.addTo(
                new ArgumentSchema()
                    .required("report", text("The report directory."))
                    .required("repo", text("This machine's copy of the repository.")),
                choice -> !choice.startOnly()),
            "status",
            call -> ToolCall.shortened(takeOver(call))));
  }

  private static Status start(ToolCall call) {
    String repo = call.text("repo");
    Choices options = Options.of(call);
    Supplier<List<String>> question =
        () ->
            Statements.under(
                "The agent wants to evaluate "
                    + repo
                    + ". That runs nothing yet, but the following would count as your own word.",
                Snapshots.isUrl(repo)
                    ? List.of("Clone " + repo + ", and take its documents as the project's policy.")
                    : List.of(),
                Statements.in(options, Statements::speaksForPerson),
                Statements.in(config(call, repo), Statements::speaksForPerson));
    if (question.get().size() > 1) {
      call.person.confirm(question, Options.command(call.host, List.of("start", repo), options));
    }
    return call.engine.start(repo, options, null);
  }

  /** A clone has no files on disk, and so no config file of its own. */
  private static Choices config(ToolCall call, String repo) {
    Path here = call.host.workingDirectory();
    return ConfigFile.find(null, here, Snapshots.isUrl(repo) ? here : call.path("repo"));
  }

  private static Object status(ToolCall call) {
    Status status = call.engine.status(call.id());
    return call.arguments.path("all_seams").asBoolean() ? status : ToolCall.shortened(status);
  }

  private static Object list(ToolCall call) {
    return Map.of(
        "schema",
        "warp-eval/list/v1",
        "evaluations",
        call.engine.list().stream()
            .map(
                each ->
                    ((ObjectNode) Json.tree(each)).without(List.of("message", "passages", "seams")))
            .toList());
  }

  private static Status resume(ToolCall call) {
    ModelCommands evaluation = call.claim(call.id());
    Choices options = Options.of(call);
    Supplier<List<String>> question =
        () -> {
          boolean approved = evaluation.everApproved();
          return Statements.under(
              "The agent wants to go on with the evaluation "
                  + evaluation.id()
                  + ". The following would count as your own word"
                  + (approved ? ", and any command in it would run with your rights." : "."),
              Statements.in(options, choice -> approved || Statements.speaksForPerson(choice)),
              Statements.inChangedConfig(evaluation));
        };
    if (question.get().size() > 1) {
      call.person.confirm(
          question,
          Options.command(call.host, List.of("resume", "--id", evaluation.id()), options));
    }
    return call.engine.resume(evaluation.id(), options);
  }

  private static Status takeOver(ToolCall call) {
    Path report = call.path("report");
    Path repo = call.path("repo");
    Choices options = Options.of(call);
    call.person.confirm(
        () ->
            Statements.under(
                "The agent wants to go on with the report "
                    + report
                    + " on "
                    + repo
                    + ". Anyone can write such a directory, and all that it holds would count as"
                    + " your own word. Confirm only if you know where it came from.",
                Statements.inReport(report),
                Statements.in(options, any -> true),
                Statements.in(config(call, call.text("repo")), Statements::speaksForPerson)),
        Options.command(
            call.host, List.of("resume", report.toString(), "--repo", repo.toString()), options));
    return call.engine.amend(
        call.claim(call.engine.findByReport(report, repo, options)).id(), options);
  }
}
