package warpeval.mcp;

import static warpeval.mcp.ArgumentSchema.oneOf;
import static warpeval.mcp.ArgumentSchema.text;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import warpeval.engine.commands.Authors;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.protocol.routes.Route;

/** The tools for a model that writes a patch. */
final class AuthorTools {
  /** More than this nobody reads in a form. */
  private static final int MOST_BYTES = 200_000;

  private static final List<String> KINDS = List.of(Route.TODAY, Route.WARP);
  private static final Map<String, Object> SEAM =
      text("B1, a symbol or PATH::SYMBOL. Needless if only one seam lacks a patch.");

  private AuthorTools() {}

  static List<Tool> all() {
    return List.of(
        new Tool(
            "brief",
            "All that you need to write a seam's patch: its source, the frozen contract, real"
                + " calls, the switch, and why earlier patches failed.",
            Tool.Effect.READS,
            ArgumentSchema.withId()
                .optional("seam", SEAM)
                .optional("kind", oneOf(KINDS, "Default: the one that is due.")),
            "brief",
            call ->
                new Authors(call.host)
                    .brief(call.id(), call.textOrNull("seam"), call.textOrNull("kind"))),
        new Tool(
            "check_solution",
            "Try a patch. The person is shown it, and on a yes it gets every check that this host"
                + " allows. No attempt is spent, and the report stays as it is.",
            Tool.Effect.RUNS,
            patchFields(),
            "check",
            call -> withPatch(call, "check", new Authors(call.host)::check)),
        new Tool(
            "add_solution",
            "Hand in a patch. The person is shown it, and on a yes it is checked against the"
                + " contract and measured, which may take many minutes.",
            Tool.Effect.RUNS,
            patchFields(),
            "status",
            call -> ToolCall.shortened(withPatch(call, "add", new Authors(call.host)::add))));
  }

  /** What the engine does with a patch. */
  private interface Action<T> {
    T on(String id, byte[] diff, Authors.HandIn handed);
  }

  private static ArgumentSchema patchFields() {
    return ArgumentSchema.withId()
        .required(
            "patch",
            text(
                "The path of a diff against the pinned code. Keep the file outside the"
                    + " repository."))
        .optional("kind", oneOf(KINDS, "Default: by whether it imports Warp."))
        .optional("seam", SEAM)
        .optional("name", text("Its row's name."))
        .optional("enable", text("VAR=VALUE, which switches it on. Default: what the brief names."))
        .optional("build", text("A command that runs once it is applied."));
  }

  /** The file is read once, so the bytes that run are those that were shown. */
  private static <T> T withPatch(ToolCall call, String verb, Action<T> action) {
    String id = call.claim(call.id()).id();
    Path file = call.path("patch");
    if (!Files.isRegularFile(file)) {
      throw new UserError(
          "The patch " + file + " is not a file. Write the diff to one, and give its path.");
    }
    List<String> words = new ArrayList<>(List.of("solution", verb, file.toString(), "--id", id));
    List<String> lines = new ArrayList<>();
    for (String name : List.of("kind", "seam", "name", "enable", "build")) {
      if (call.arguments.has(name)) {
        words.add("--" + name + "=" + call.text(name));
        lines.add("  " + name + " = " + call.text(name));
      }
    }
    String command = Options.command(call.host, words, call.noChoices());
    if (file.toFile().length() > MOST_BYTES) {
      throw call.person.unanswered("The patch is too long to show them in a form", command);
    }
    byte[] diff = Disk.bytes(file);
    TextFiles.decode(diff).lines().forEach(line -> lines.add("  | " + line));
    call.person.confirm(
        () ->
            Statements.under(
                "The agent "
                    + (verb.equals("add") ? "hands in" : "wants to check")
                    + " this patch for the evaluation "
                    + id
                    + ". It would run with your rights, in scratch copies of the target.",
                lines),
        command);
    return action.on(
        id,
        diff,
        new Authors.HandIn(
            call.textOrNull("seam"),
            call.textOrNull("kind"),
            call.textOrNull("name"),
            call.textOrNull("enable"),
            call.textOrNull("build")));
  }
}
