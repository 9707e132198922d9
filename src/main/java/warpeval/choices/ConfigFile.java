package warpeval.choices;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.TextFiles;
import warpeval.io.UserError;

/** Reads {@code warp-eval.toml}, whose keys are the options of {@code start}. */
public final class ConfigFile {
  public static final String NAME = "warp-eval.toml";
  private static final int VERSION = 1;
  private static final int MOST_MIB = 1;

  private ConfigFile() {}

  /** The named file, or else the first of the folders that has one. */
  public static Choices find(@Nullable Path named, Path workingDirectory, Path repo) {
    return Optional.ofNullable(named)
        .or(
            () ->
                Stream.of(workingDirectory, repo)
                    .map(folder -> folder.resolve(NAME))
                    .filter(Files::exists)
                    .findFirst())
        .map(ConfigFile::read)
        .orElse(Choices.none(workingDirectory));
  }

  static Choices read(Path file) {
    Map<Choice, List<String>> values = new HashMap<>();
    for (Map.Entry<String, JsonNode> entry : parse(file).properties()) {
      String key = entry.getKey().toLowerCase(Locale.ROOT);
      if (!key.equals("version")) {
        Choice choice = choice(file, key);
        if (values.put(choice, texts(file, choice, entry.getValue())) != null) {
          throw new UserError(file + " sets " + choice.key() + " twice. Keep one.");
        }
      } else if (entry.getValue().asInt() != VERSION) {
        throw new UserError(
            file
                + " has version "
                + entry.getValue()
                + ", and this warp-eval reads version "
                + VERSION
                + ". Upgrade it.");
      }
    }
    return new Choices(values, file.resolveSibling(""), file);
  }

  private static JsonNode parse(Path file) {
    String text = TextFiles.read(file, "The config file", MOST_MIB);
    try {
      return new TomlMapper().readTree(text);
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getLineNr());
      throw new UserError(
          "%s%s is not valid TOML (%s). %s"
              .formatted(
                  file,
                  line == 0 ? "" : ":" + line,
                  e.getOriginalMessage(),
                  fix(text.lines().skip(Math.max(0, line - 1)).findFirst().orElse(""))),
          e);
    }
  }

  /** Text pasted from a document or typed on Windows fails in ways that are hard to see. */
  private static String fix(String line) {
    if (line.matches(".*[\\u00A0\\u202F“”‘’].*")) {
      return "The line has a no-break space or a curly quote. Type it again with plain ones.";
    }
    return line.contains("\\")
        ? "Put a value that holds a backslash in single quotes."
        : "Write each line as key = \"value\".";
  }

  private static Choice choice(Path file, String key) {
    if (key.matches("authori[sz].*|approv.*|stage|say")) {
      throw new UserError(
          file
              + " sets "
              + key
              + ", but a file cannot authorize anything. Remove it, and run `authorize`.");
    }
    return Stream.of(Choice.values())
        .filter(
            choice ->
                key.equals(choice.key()) || (choice.repeatable() && key.equals(choice.key() + "s")))
        .findFirst()
        .orElseThrow(
            () ->
                new UserError(
                    "%s has the unknown key %s. The keys are %s."
                        .formatted(
                            file,
                            key,
                            Stream.of(Choice.values()).map(Choice::key).collect(joining(", ")))));
  }

  private static List<String> texts(Path file, Choice choice, JsonNode value) {
    if (value.isObject() && (choice == Choice.FACT || choice == Choice.TOLERANCE)) {
      List<String> pairs =
          value
              .propertyStream()
              .map(pair -> pair.getKey() + "=" + pair.getValue().asText())
              .toList();
      return choice == Choice.FACT ? pairs : List.of(String.join(",", pairs));
    }
    List<JsonNode> items =
        value.isArray() && choice.repeatable() ? value.valueStream().toList() : List.of(value);
    boolean isSwitch = choice.label().isEmpty();
    // A number is read as if it had been typed, so that its option's own message applies.
    if (!items.stream()
        .allMatch(
            item ->
                isSwitch
                    ? item.isBoolean()
                    : item.isTextual() || (item.isNumber() && choice.takesNumber()))) {
      String wanted =
          isSwitch
              ? "true or false"
              : choice.repeatable() ? "a string or a list of strings" : "one string in quotes";
      throw new UserError(file + ": " + choice.key() + " takes " + wanted + ".");
    }
    return items.stream().map(JsonNode::asText).toList();
  }
}
