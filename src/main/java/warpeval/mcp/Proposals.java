package warpeval.mcp;

import static java.util.stream.Collectors.joining;
import static warpeval.mcp.ArgumentSchema.flag;
import static warpeval.mcp.ArgumentSchema.oneOf;
import static warpeval.mcp.ArgumentSchema.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.commands.ModelCommands;
import warpeval.engine.commands.Proposal;
import warpeval.engine.session.Status;
import warpeval.io.UserError;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.target.Source;

/** The tool by which a model says what it has read and worked out. */
final class Proposals {
  private Proposals() {}

  static Tool tool() {
    ArgumentSchema fact =
        new ArgumentSchema()
            .required(
                "key",
                oneOf(
                    Stream.of(FactKey.values()).map(FactKey::key).toList(),
                    Stream.of(FactKey.values())
                        .map(key -> key.key() + " (" + key.meaning() + ")")
                        .collect(joining("; "))))
            .required(
                "value",
                text(
                    "yes or no for a condition, a number for a budget or target, and otherwise"
                        + " text."))
            .optional("scope", text("A folder, a file or PATH::SYMBOL. Default: everything."))
            .required("reason", text("What shows it, with path:line if it is in the code."))
            .optional(
                "path",
                text("The file that states it, from the target's root, or a context document."))
            .optional("quote", text("Its exact words, unbroken. They are checked against it."));
    return new Tool(
        "propose_facts",
        "Record what you have worked out about the target, or read in its `passages` and other"
            + " documents. It is shown as an assumption and fires no gate, unless the person"
            + " confirms it. With path and quote, request_approval asks them to. Call resume"
            + " afterwards if the work was waiting for it.",
        Tool.Effect.RECORDS,
        ArgumentSchema.withId()
            .required("facts", ArgumentSchema.list(fact.schema(), "The facts."))
            .optional(
                "ask_person",
                flag("For facts that no file states: have the person asked to state them now.")),
        "status",
        call -> ToolCall.shortened(propose(call)));
  }

  private static Status propose(ToolCall call) {
    ModelCommands evaluation = call.claim(call.id());
    List<JsonNode> given = call.arguments.path("facts").valueStream().toList();
    Choices stated = call.choice(Choice.FACT, given.stream().map(Proposals::spelled).toList());
    List<Fact> facts = stated.facts(Fact.Rank.USER);
    List<Proposal> proposals =
        IntStream.range(0, given.size())
            .mapToObj(
                at ->
                    new Proposal(
                        facts.get(at),
                        given.get(at).path("reason").asText(),
                        citation(given.get(at))))
            .toList();
    return call.arguments.path("ask_person").asBoolean()
        ? ask(call, evaluation, stated, proposals)
        : evaluation.propose(proposals);
  }

  private static Status ask(
      ToolCall call, ModelCommands evaluation, Choices stated, List<Proposal> proposals) {
    if (proposals.stream().anyMatch(each -> each.citation() != null)) {
      throw new UserError(
          "Leave out ask_person for a fact with a quotation: request_approval puts it to the"
              + " person.");
    }
    List<String> lines = new ArrayList<>();
    for (int at = 0; at < proposals.size(); at++) {
      Proposal each = proposals.get(at);
      lines.add("  " + stated.all(Choice.FACT).get(at) + "  (" + each.fact().key().meaning() + ")");
      lines.add("    The agent's reason: " + each.reason());
    }
    call.person.confirm(
        () ->
            Statements.under(
                "Do you state these facts about the target of "
                    + evaluation.id()
                    + "? They outrank its documents, and can fire or lift a gate.",
                lines,
                Statements.inChangedConfig(evaluation)),
        Options.command(call.host, List.of("resume", "--id", evaluation.id()), stated));
    return call.engine.amend(evaluation.id(), stated);
  }

  private static @Nullable Source citation(JsonNode fact) {
    if (fact.has("path") != fact.has("quote")) {
      throw new UserError("A citation needs both path and quote. Give the other, or neither.");
    }
    return fact.has("path")
        ? new Source(fact.path("path").asText(), fact.path("quote").asText())
        : null;
  }

  private static String spelled(JsonNode fact) {
    String scope = fact.path("scope").asText("");
    return fact.path("key").asText()
        + (scope.isEmpty() ? "" : "@" + scope)
        + "="
        + fact.path("value").asText();
  }
}
