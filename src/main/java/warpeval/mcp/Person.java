package warpeval.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.server.McpSyncServerExchange;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import warpeval.engine.session.Host;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.UserError;

/** The person behind the client. Only an explicit answer in a form counts as their word. */
record Person(Host host, McpSyncServerExchange client) {
  static final String ANSWER = "answer";
  static final List<String> NO_OR_YES = List.of("no", "yes");

  /** Returns only on a yes. */
  void confirm(Supplier<List<String>> question, String command) {
    ArgumentSchema form =
        new ArgumentSchema()
            .required(ANSWER, ArgumentSchema.oneOf(NO_OR_YES, "Do you confirm this?"));
    if (!ask(question, form, command).path(ANSWER).asText().equals("yes")) {
      throw new UserError(
          "The person did not confirm this, so nothing was changed. Ask them what they want.");
    }
  }

  /**
   * Puts a question, and returns the filled-in form.
   *
   * @param question worked out again after the answer, which counts only for what was shown
   * @param command does the same at a terminal
   */
  JsonNode ask(Supplier<List<String>> question, ArgumentSchema form, String command) {
    List<String> shown = question.get();
    if (!reachable()) {
      throw unanswered("This client cannot ask them", command);
    }
    String text = shown.stream().map(Person::visible).collect(joining("\n"));
    ElicitResult result;
    try {
      result = client.createElicitation(ElicitFormRequest.builder(text, form.form()).build());
    } catch (McpError | IllegalArgumentException failed) {
      throw unanswered("The client failed to ask them", command);
    }
    if (result == null
        || result.action() != ElicitResult.Action.ACCEPT
        || result.content() == null) {
      throw unanswered("They gave no answer", command);
    }
    if (!question.get().equals(shown)) {
      throw new UserError(
          "What the person was shown changed while they read it, so their answer does not count."
              + " Ask again.");
    }
    return Json.tree(result.content());
  }

  UserError unanswered(String why, String command) {
    String state =
        host.environment().containsKey("WARP_EVAL_HOME")
            ? "WARP_EVAL_HOME=" + Quoting.shell(host.state().path().toString()) + " "
            : "";
    return new UserError(
        "Only the person can decide this. %s, so nothing was recorded. If they want it, they can run this in their own terminal. Do not run it for them:\ncd %s && %s%s"
            .formatted(why, Quoting.shell(host.workingDirectory().toString()), state, command));
  }

  /** A capability that names no mode means forms. */
  private boolean reachable() {
    return Optional.ofNullable(client.getClientCapabilities())
        .map(capabilities -> capabilities.elicitation())
        .filter(modes -> modes.form() != null || modes.url() == null)
        .isPresent();
  }

  /** A line break in a model's text must not pass for a line of ours, or hide a second command. */
  private static String visible(String line) {
    return Quoting.printable(line.replace("\n", "\\n"));
  }
}
