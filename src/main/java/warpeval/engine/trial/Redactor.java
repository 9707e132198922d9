package warpeval.engine.trial;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.engine.session.Host;
import warpeval.io.Quoting;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Placeholders;

/**
 * Makes a text fit for a public bug report. Only the tool's own code has run, so its output stays,
 * but for what it may repeat of the user's folders, name and variables.
 */
final class Redactor {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)token|secret|pass|key|credential|auth|cookie");
  private static final int SHORTEST_SECRET = 6;
  private static final String WITHHELD = "[withheld]";

  private final Placeholders folders;
  private final List<String> secrets;
  private final List<String> names;
  private final Optional<String> home;

  Redactor(Host host, Path trialFolder) {
    // Java and the shell may differ on both, as on a cluster. "root" names nobody.
    Map<String, String> variables = host.environment();
    names =
        Stream.of(System.getProperty("user.name"), variables.get("USER"), variables.get("LOGNAME"))
            .filter(name -> name != null && name.matches("\\w.*") && !name.equals("root"))
            .toList();
    home = Optional.ofNullable(variables.get("HOME")).filter(path -> path.length() > 1);
    folders =
        new Placeholders(
            trialFolder.resolve("particles"),
            new EvaluationFolder(trialFolder),
            host.state().path(),
            host.userHome());
    secrets =
        variables.entrySet().stream()
            .filter(variable -> SECRET_NAME.matcher(variable.getKey()).find())
            .map(Map.Entry::getValue)
            .filter(value -> value.length() >= SHORTEST_SECRET)
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
  }

  String hide(String text) {
    String hidden = Quoting.replaceForeign(text, own -> own);
    for (String secret : secrets) {
      hidden = hidden.replace(secret, WITHHELD);
    }
    hidden = folders.hide(hidden).replaceAll("(?<=://)[^/\\s]+@", WITHHELD + "@");
    if (home.isPresent()) {
      hidden = replaceWord(hidden, home.get(), "$HOME");
    }
    for (String name : names) {
      hidden = replaceWord(hidden, name, "$USER");
    }
    return hidden;
  }

  private static String replaceWord(String text, String word, String by) {
    return text.replaceAll(
        "(?<!\\p{Alnum})" + Pattern.quote(word) + "(?!\\p{Alnum})", Matcher.quoteReplacement(by));
  }
}
