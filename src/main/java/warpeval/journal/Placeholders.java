package warpeval.journal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.SourceFile;

/**
 * Puts names in the place of this machine's folders and of private texts, in all that may be
 * shared.
 */
public final class Placeholders {
  public static final String REPO = "$REPO";

  private static final String USER = "$USER";

  private static final Pattern PATH =
      Pattern.compile("(?<![\\w./}-])(?:~|\\$HOME|\\$\\{HOME})?/[^\\s'\"`;&|<>():]*");

  private final String user = System.getProperty("user.name");
  private final Map<String, String> folders = new LinkedHashMap<>();

  private final EvaluationFolder own;
  private @Nullable SourceWords words;

  public Placeholders(Path repo, EvaluationFolder own, Path state, Path userHome) {
    this.own = own;
    Map.of(REPO, repo, "$SCRATCH", own.scratch(), "$STATE", state, "$HOME", userHome)
        .entrySet()
        .stream()
        .filter(named -> named.getValue().getNameCount() > 0)
        .sorted(
            Comparator.comparing((Map.Entry<String, Path> named) -> named.getValue().getNameCount())
                .thenComparing(Map.Entry::getKey)
                .reversed())
        .forEach(named -> folders.put(named.getKey(), named.getValue().toString()));
  }

  public String hide(String text) {
    return Quoting.replaceForeign(
        hideFolders(text), foreign -> words().disclose(foreign, own.withheld()::name));
  }

  /** A shell command, without the values of the variables that it sets. */
  String hideCommand(String command) {
    return ShellAssignments.withheld(hideFolders(command), own.withheld()::name);
  }

  private SourceWords words() {
    if (words == null) {
      words = SourceWords.in(SourceFile.in(own.scratch()));
    }
    return words;
  }

  private String hideFolders(String text) {
    String hidden = text;
    for (Map.Entry<String, String> named : folders.entrySet()) {
      if (hidden.contains(named.getValue())) {
        String whole = "(?<![\\w./-])" + Pattern.quote(named.getValue()) + "(?![\\w.-])";
        hidden = hidden.replaceAll(whole, Matcher.quoteReplacement(named.getKey()));
      }
    }
    // Clusters keep a user's files in folders of their name outside the home folder too.
    return !hidden.contains("/" + user)
        ? hidden
        : PATH.matcher(hidden)
            .replaceAll(
                path ->
                    Matcher.quoteReplacement(
                        path.group()
                            .replaceAll(
                                "(?<=/)" + Pattern.quote(user) + "(?=/|$)",
                                Matcher.quoteReplacement(USER))));
  }

  public JsonNode hide(JsonNode node) {
    if (node.isObject()) {
      ObjectNode copy = Json.MAPPER.createObjectNode();
      node.properties().forEach(field -> copy.set(field.getKey(), hide(field.getValue())));
      return copy;
    }
    if (node.isArray()) {
      ArrayNode copy = Json.MAPPER.createArrayNode();
      node.forEach(element -> copy.add(hide(element)));
      return copy;
    }
    return node.isTextual() ? TextNode.valueOf(hide(node.asText())) : node;
  }

  /** A document's own words, in which {@code $HOME} is no name of ours. */
  public String revealQuotation(String quotation) {
    return own.withheld().restore(quotation);
  }

  /** The text with this machine's real folders, and with all that was withheld. */
  public String reveal(String text) {
    String shown = own.withheld().restore(text);
    for (Map.Entry<String, String> named : folders.entrySet()) {
      shown =
          shown.replaceAll(
              Pattern.quote(named.getKey()) + "\\b", Matcher.quoteReplacement(named.getValue()));
    }
    return shown.replaceAll("(?<=/)" + Pattern.quote(USER) + "\\b", Matcher.quoteReplacement(user));
  }

  /** A shell command in which the target's path leads to a scratch copy instead. */
  public String redirect(String command, Path copy) {
    var redirected = new StringBuilder();
    char quote = 0;
    for (String part :
        spelledAsRepo(own.withheld().restore(command))
            .split("(?=\\$REPO\\b)|(?<=\\$REPO)\\b", -1)) {
      if (part.equals(REPO)) {
        redirected.append(quote == 0 ? Quoting.shell(copy.toString()) : copy);
        continue;
      }
      for (int at = 0; at < part.length(); at++) {
        char next = part.charAt(at);
        if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
          quote = next == quote ? 0 : next;
        }
      }
      redirected.append(reveal(part));
    }
    return redirected.toString();
  }

  /** Finds the target behind {@code ~}, {@code $HOME} and symbolic links too. */
  private String spelledAsRepo(String command) {
    Path repo = Path.of(requireNonNull(folders.get(REPO)));
    return PATH.matcher(command)
        .replaceAll(
            word -> {
              Path path = Path.of(reveal(word.group().replaceFirst("^(~|\\$\\{HOME})", "\\$HOME")));
              Optional<Path> root =
                  Stream.iterate(path, Objects::nonNull, Path::getParent)
                      .filter(
                          step ->
                              Files.isDirectory(step)
                                  && Disk.unchecked(() -> step.toRealPath()).startsWith(repo))
                      .reduce((inner, outer) -> outer);
              return Matcher.quoteReplacement(
                  root.map(
                          step ->
                              repo.relativize(Disk.unchecked(() -> step.toRealPath()))
                                  .resolve(step.relativize(path)))
                      .map(inside -> inside.toString().isEmpty() ? REPO : REPO + "/" + inside)
                      .orElse(word.group()));
            });
  }
}
