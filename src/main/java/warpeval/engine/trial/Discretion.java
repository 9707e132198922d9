package warpeval.engine.trial;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import warpeval.engine.session.Host;
import warpeval.io.Quoting;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Placeholders;

/**
 * Makes a text fit for a public bug report. Only the tool's own code has run, so its output stays,
 * but for what it may repeat of the user's folders, name and variables.
 */
final class Discretion {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)token|secret|pass|key|credential|auth|cookie");
  private static final int SHORTEST_SECRET = 6;
  private static final String WITHHELD = "[withheld]";

  private final Placeholders folders;
  private final List<String> secrets;
  private final String user;

  Discretion(Host host, Path trialFolder, String user) {
    this.user = user;
    folders =
        new Placeholders(
            trialFolder.resolve("particles"),
            new EvaluationFolder(trialFolder),
            host.state().path(),
            host.userHome());
    secrets =
        host.environment().entrySet().stream()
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
    // "root" names nobody, and is a common word in a traceback.
    return user.equals("root")
        ? hidden
        : hidden.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(user) + "(?!\\p{Alnum})", "\\$USER");
  }
}
