package warpeval.screen.manifests;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Names the optional group that a requirements or environment file stands for. */
final class Extras {
  private static final Set<String> NEUTRAL =
      Set.of(
          "",
          "requirements",
          "environment",
          "env",
          "conda",
          "pip",
          "txt",
          "in",
          "yml",
          "yaml",
          "base",
          "common",
          "core",
          "default",
          "main",
          "prod",
          "production",
          "runtime",
          "install",
          "lock",
          "frozen",
          "pinned");
  private static final Pattern SIDE_FOLDER = Pattern.compile("(?:^|/)(docs?|tests?)/[^/]+$");

  private Extras() {}

  /** "" for the main list, else the words that set the file apart, such as {@code dev}. */
  static String ofFile(String path) {
    String lower = path.toLowerCase(Locale.ROOT);
    String extra =
        Arrays.stream(lower.substring(lower.lastIndexOf('/') + 1).split("[^a-z0-9]+"))
            .filter(word -> !NEUTRAL.contains(word))
            .collect(Collectors.joining("-"));
    Matcher folder = SIDE_FOLDER.matcher(lower);
    return extra.isEmpty() && folder.find() ? folder.group(1) : extra;
  }
}
