package warpeval.screen.manifests.syntax;

import java.util.ArrayDeque;
import java.util.List;
import java.util.regex.Pattern;
import warpeval.protocol.target.Source;
import warpeval.screen.text.Quotes;

/** The text of one manifest. */
public record ManifestFile(String path, String text, ManifestLimits limits) {
  private static final int QUOTE_LIMIT = 200;

  /** A URL can hold a password before its host, and a token in its query or as a folder. */
  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "(?<=://)(?:[^/\\s:]*+:(?!\\d++/)\\S*@|[^/\\s]*@)|(?<=\\S)\\?[^#\\s]++"
              + "|(?<=/)(?=[\\w-]*\\d)[\\w-]{16,}+/");

  /** One at a time, since millions of short lines would not fit in a list. */
  public Iterable<String> lines() {
    return () -> text.lines().iterator();
  }

  public Source at(int line, String quote) {
    return Source.at(path, line, quoted(quote));
  }

  /** Cites {@code words} where they first stand after {@code key}: tree parsers keep no lines. */
  public Source find(String key, String words) {
    if (key.length() + words.length() > PackageRequirement.MAX_LENGTH || !limits.maySearch(text)) {
      return new Source(path, quoted(words));
    }
    int from = Math.max(0, indexOfWord(key, 0));
    int found = indexOfWord(words, from);
    int end = found < 0 ? from : found;
    int line = 1;
    for (int i = text.indexOf('\n'); i >= 0 && i < end; i = text.indexOf('\n', i + 1)) {
      line++;
    }
    return at(line, words);
  }

  public static String quoted(String words) {
    return Quotes.cut(withoutSecrets(words.strip()), QUOTE_LIMIT, "");
  }

  private static String withoutSecrets(String words) {
    String start = words.substring(0, Math.min(words.length(), PackageRequirement.MAX_LENGTH));
    // A password that was cut has lost the sign that ends it.
    String whole = start.length() < words.length() ? start.replaceFirst("(?s)://.*", "://") : start;
    return whole.contains("://") ? CREDENTIALS.matcher(whole).replaceAll("") : whole;
  }

  public String folder() {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** The path of a file that this one refers to. */
  public String sibling(String reference) {
    var parts = new ArrayDeque<>(List.of(path.split("/")));
    parts.removeLast();
    for (String part : reference.strip().split("[/\\\\]", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.equals(".") && !(part.isEmpty() && !reference.strip().startsWith("/"))) {
        parts.addLast(part);
      }
    }
    return String.join("/", parts);
  }

  private int indexOfWord(String word, int from) {
    if (word.isEmpty()) {
      return -1;
    }
    for (int i = text.indexOf(word, from); i >= 0; i = text.indexOf(word, i + word.length())) {
      if (!inName(i - 1) && !inName(i + word.length())) {
        return i;
      }
    }
    return -1;
  }

  private boolean inName(int index) {
    if (index < 0 || index >= text.length()) {
      return false;
    }
    char c = text.charAt(index);
    return Character.isLetterOrDigit(c) || c == '-' || c == '_';
  }
}
