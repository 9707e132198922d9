package warpeval.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.session.Host;
import warpeval.io.Quoting;

/** The command line's options as tool arguments. */
final class Options {
  /** These have no argument at all: the person answers one, and the other has its own tool. */
  private static final Set<Choice> WITHHELD = EnumSet.of(Choice.INTENT, Choice.FACT);

  private Options() {}

  static ArgumentSchema addTo(ArgumentSchema fields, Predicate<Choice> wanted) {
    offered().filter(wanted).forEach(choice -> fields.optional(choice.key(), type(choice)));
    return fields;
  }

  static Choices of(ToolCall call) {
    Map<Choice, List<String>> values = new EnumMap<>(Choice.class);
    offered()
        .filter(choice -> call.arguments.has(choice.key()))
        .forEach(
            choice -> {
              JsonNode given = call.arguments.path(choice.key());
              values.put(
                  choice,
                  (given.isArray() ? given.valueStream() : Stream.of(given))
                      .map(JsonNode::asText)
                      .toList());
            });
    var choices = new Choices(values, call.host.workingDirectory(), null);
    // A mistake is the model's to put right, before the person is troubled.
    choices.settings();
    return choices;
  }

  /** The command that does the same at a terminal. */
  static String command(Host host, List<String> words, Choices choices) {
    List<String> all = new ArrayList<>(words);
    for (Choice choice : Choice.values()) {
      for (String value : choices.all(choice)) {
        all.add("--" + choice.key() + "=" + value);
      }
    }
    return host.command() + " " + all.stream().map(Options::quoted).collect(joining(" "));
  }

  private static String quoted(String word) {
    int value = word.matches("(?s)--[a-z-]+=.*") ? word.indexOf('=') + 1 : 0;
    return word.substring(0, value) + Quoting.shell(word.substring(value));
  }

  private static Stream<Choice> offered() {
    return Stream.of(Choice.values()).filter(choice -> !WITHHELD.contains(choice));
  }

  private static Map<String, Object> type(Choice choice) {
    if (choice.label().isEmpty()) {
      return ArgumentSchema.flag(choice.help());
    }
    String help =
        choice.label()
            + ". "
            + choice.help()
            + (Statements.speaksForPerson(choice) ? " The person is asked to confirm it." : "");
    if (choice.label().equals("N")) {
      return Map.of("type", "integer", "minimum", 1, "description", help);
    }
    return choice.repeatable()
        ? Map.of("type", "array", "items", Map.of("type", "string"), "description", help)
        : ArgumentSchema.text(help);
  }
}
