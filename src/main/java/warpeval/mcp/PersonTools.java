package warpeval.mcp;

import static warpeval.mcp.ArgumentSchema.oneOf;
import static warpeval.mcp.ArgumentSchema.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.choices.Choice;
import warpeval.engine.commands.ModelCommands;
import warpeval.engine.session.Status;
import warpeval.io.UserError;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.state.State;

/** The tools for what only the person can decide. A model can do no more than have them asked. */
final class PersonTools {
  private static final Set<State> WAITING =
      EnumSet.of(State.AWAITING_INTENT, State.AWAITING_AUTHORIZATION, State.DECLINED);
  private static final String WORDS = "words";

  private PersonTools() {}

  static List<Tool> all() {
    return List.of(
        new Tool(
            "request_approval",
            "Have the person asked whether Warp may be prototyped, and whether they approve the"
                + " exact scope. On a yes the work runs, which may take many minutes. You cannot"
                + " answer for them.",
            Tool.Effect.RUNS,
            ArgumentSchema.withId(),
            "status",
            call -> ToolCall.shortened(requestApproval(call))),
        Proposals.tool(),
        new Tool(
            "request_waiver",
            "Have the person asked to skip a baseline route. Their reason goes in the report. Call"
                + " resume afterwards.",
            Tool.Effect.RECORDS,
            ArgumentSchema.withId()
                .required("route", text("The route's name, as the status gives it.")),
            "status",
            call -> ToolCall.shortened(requestWaiver(call))));
  }

  private static Status requestApproval(ToolCall call) {
    ModelCommands evaluation = call.claim(call.id());
    String id = evaluation.id();
    Status status = call.engine.status(id);
    if (!WAITING.contains(status.state())) {
      throw new UserError(
          "Nothing waits for approval: the evaluation is "
              + status.state()
              + ". `status` says what comes next.");
    }
    if (evaluation.changedConfig().isPresent()) {
      call.person.confirm(
          () ->
              Statements.under(
                  "The following would count as your own word in the evaluation " + id + ".",
                  Statements.inChangedConfig(evaluation)),
          command(call, id, "resume"));
    }
    status = call.engine.amend(id, call.noChoices());
    if (WAITING.contains(status.state()) && evaluation.intentIsOpen()) {
      status = askIntent(call, evaluation, status);
    }
    return WAITING.contains(status.state()) ? askApproval(call, evaluation, status) : status;
  }

  private static Status askIntent(ToolCall call, ModelCommands evaluation, Status status) {
    var citations = new CitedPassages(call, status);
    ArgumentSchema form =
        new ArgumentSchema()
            .required(
                Person.ANSWER,
                oneOf(
                    Stream.of(Intent.values()).map(Intent::word).toList(),
                    "optional: as an optional back end. any: with no packaging conditions. no: no,"
                        + " or undecided, which ends the evaluation."));
    JsonNode filled =
        call.person.ask(
            () ->
                Statements.under(
                    "May Warp be prototyped and benchmarked? This answer starts nothing.",
                    call.engine.status(evaluation.id()).message().lines().toList(),
                    Statements.inChangedConfig(evaluation)),
            citations.addTo(form),
            status.next().get(0));
    Status answered =
        call.engine.amend(
            evaluation.id(),
            call.choice(Choice.INTENT, List.of(filled.path(Person.ANSWER).asText())));
    return citations.confirm(filled).orElse(answered);
  }

  private static Status askApproval(ToolCall call, ModelCommands evaluation, Status status) {
    String id = evaluation.id();
    Scope shown = evaluation.scope();
    var citations = new CitedPassages(call, status);
    ArgumentSchema form =
        new ArgumentSchema()
            .required(Person.ANSWER, oneOf(Person.NO_OR_YES, "Do you approve this scope?"))
            .optional(WORDS, text("Your words, for the record."));
    JsonNode filled =
        call.person.ask(
            () ->
                Statements.under(
                    "Do you approve this scope? Its commands will run with your rights, in scratch"
                        + " copies of "
                        + status.repo()
                        + ".",
                    exactly(evaluation.scope()),
                    call.engine.status(id).message().lines().toList(),
                    Statements.inChangedConfig(evaluation)),
            citations.addTo(form),
            status.next().get(0));
    // A confirmed passage may end the evaluation, or lift a gate and so widen the scope.
    Optional<Status> changed =
        citations
            .confirm(filled)
            .filter(now -> !WAITING.contains(now.state()) || !isWithin(evaluation.scope(), shown));
    if (changed.isPresent()) {
      return changed.get();
    }
    String words = filled.path(WORDS).asText("");
    return switch (filled.path(Person.ANSWER).asText()) {
      case "yes" -> call.engine.authorize(id, Math.max(2, status.stage()), words, call.noChoices());
      case "no" -> call.engine.decline(id, words);
      default -> throw call.person.unanswered("They said neither yes nor no", status.next().get(0));
    };
  }

  private static boolean isWithin(Scope now, Scope shown) {
    return shown.seams().containsAll(now.seams()) && shown.plan().equals(now.plan());
  }

  /** The checkpoint shortens its lists, and this does not. */
  private static List<String> exactly(Scope scope) {
    List<String> lines = new ArrayList<>(List.of("  commit = " + scope.commit()));
    for (Plan.Part part : Plan.Part.values()) {
      Choice option = Choice.valueOf(part.name());
      String unit = option.label().equals("TIME") ? "s" : "";
      scope
          .plan()
          .get(part)
          .ifPresent(value -> lines.add("  " + option.key() + " = " + value + unit));
    }
    lines.add("  packages = " + String.join(", ", scope.packages()));
    if (!scope.extras().isEmpty()) {
      lines.add("  packages if needed = " + String.join(", ", scope.extras()));
    }
    lines.add(
        "  seams = "
            + (scope.ownCode()
                ? "the target's own code, as the profile chooses"
                : String.join(", ", scope.seams())));
    lines.add("");
    return lines;
  }

  private static Status requestWaiver(ToolCall call) {
    String id = call.claim(call.id()).id();
    String route = call.text("route");
    String command = command(call, id, "waive", route, "--say", "YOUR REASON");
    JsonNode filled =
        call.person.ask(
            () ->
                List.of(
                    "The agent asks you to skip the baseline route "
                        + route
                        + " in the evaluation "
                        + id
                        + ".",
                    "Warp may then be compared with a weaker baseline. The report will say so, and"
                        + " quote your reason."),
            new ArgumentSchema()
                .required(Person.ANSWER, oneOf(Person.NO_OR_YES, "Skip this route?"))
                .optional(WORDS, text("Your reason, which a yes needs.")),
            command);
    String words = filled.path(WORDS).asText("");
    if (!filled.path(Person.ANSWER).asText().equals("yes") || words.isBlank()) {
      throw call.person.unanswered("They did not say yes with a reason", command);
    }
    return call.engine.waive(id, route, words);
  }

  private static String command(ToolCall call, String id, String... words) {
    return Options.command(
        call.host,
        Stream.concat(Stream.of(words), Stream.of("--id", id)).toList(),
        call.noChoices());
  }
}
