package warpeval.screen;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A glob or a folder from the command line. With no slash it may match at any depth. */
final class PathPattern {
  private final String text;
  private final Pattern regex;

  PathPattern(String typed) {
    text = normalize(typed);
    StringBuilder pattern = new StringBuilder(text.contains("/") ? "" : "(?:.*/)?");
    Matcher part = Pattern.compile("\\*\\*/|\\*+|\\?|[^*?]+").matcher(text.isEmpty() ? "*" : text);
    while (part.find()) {
      pattern.append(
          switch (part.group()) {
            case "**/" -> "(?:.*/)?";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> part.group().startsWith("*") ? ".*" : Pattern.quote(part.group());
          });
    }
    regex = Pattern.compile(pattern + "(?:/.*)?");
  }

  /** Forward slashes, with no {@code ./} in front and no slash at the end; the root is empty. */
  static String normalize(String typed) {
    return typed.strip().replace('\\', '/').replaceAll("^(\\./)+|^\\.$|/+$", "");
  }

  String text() {
    return text;
  }

  boolean matches(String path) {
    return regex.matcher(path).matches();
  }
}
