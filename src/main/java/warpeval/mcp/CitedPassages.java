package warpeval.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.engine.commands.Confirmation;
import warpeval.engine.session.Status;
import warpeval.engine.session.Status.PassageStatus;
import warpeval.io.Quoting;

/**
 * The passages that the agent has cited, as questions in a form that the person fills in anyway.
 */
record CitedPassages(ToolCall call, Status status) {
  ArgumentSchema addTo(ArgumentSchema form) {
    proposed()
        .forEach(
            passage ->
                form.optional(
                    field(passage),
                    ArgumentSchema.oneOf(
                        Person.NO_OR_YES,
                        Quoting.oneLine(
                            "Does passage [%d], %s, bind? %s"
                                .formatted(passage.number(), passage.place(), passage.effect())))));
    return form;
  }

  /** Empty if the person said yes to none. */
  Optional<Status> confirm(JsonNode filled) {
    List<Integer> numbers =
        proposed()
            .filter(passage -> filled.path(field(passage)).asText().equals("yes"))
            .map(PassageStatus::number)
            .toList();
    return numbers.isEmpty()
        ? Optional.empty()
        : Optional.of(call.engine.bind(status.id(), Confirmation.asShown(numbers)));
  }

  private Stream<PassageStatus> proposed() {
    return status.passages().stream().filter(each -> each.proposed() && !each.asserts().isEmpty());
  }

  private static String field(PassageStatus passage) {
    return "passage_" + passage.number();
  }
}
