package warpeval.screen.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The named phrases and the rules, from the data files beside this class. */
final class Grammar {
  private static final Map<String, Phrase> PHRASES = new HashMap<>();

  static {
    for (String file : List.of("words.txt", "things.txt", "setting.txt")) {
      entries(file).forEach(entry -> PHRASES.put(entry.getKey(), parse(entry.getValue())));
    }
  }

  private Grammar() {}

  static Phrase phrase(String name) {
    return Objects.requireNonNull(PHRASES.get(name), name);
  }

  static List<Rule> rules(String file) {
    var rules = new ArrayList<Rule>();
    for (Map.Entry<String, String> entry : entries(file)) {
      if (entry.getKey().contains(" ")) {
        List<Phrase> phrases = Stream.of(entry.getValue().split("&")).map(Grammar::parse).toList();
        rules.add(Rule.of(entry.getKey(), phrases));
      } else {
        throw new IllegalArgumentException("A rule needs a key and a value: " + entry.getKey());
      }
    }
    return List.copyOf(rules);
  }

  /** A data file without its comment lines. */
  static String data(String file) {
    try (InputStream data = Objects.requireNonNull(Grammar.class.getResourceAsStream(file), file)) {
      return new String(data.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#") && !line.isBlank())
          .collect(joining("\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Phrase parse(String text) {
    return PhraseParser.parse(text, Grammar::phrase);
  }

  private static List<Map.Entry<String, String>> entries(String file) {
    return data(file)
        .replace("\n ", " ")
        .lines()
        .map(
            line ->
                Map.entry(
                    line.substring(0, line.indexOf(" =")), line.substring(line.indexOf(" =") + 2)))
        .toList();
  }
}
