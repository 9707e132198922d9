package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A paragraph, list or table, as it stands in the file.
 *
 * @param prose false for code, comments and directives, whose lines are not quoted
 */
record ProseBlock(int line, String text, boolean prose) {
  /** A sentence, an item or a row, on one line. */
  record Piece(int line, String text) {}

  static final String BULLET = "(?:[-*+•]|\\(?(?:\\d{1,3}|[a-z#])[.)]) ";
  private static final Pattern LISTED = Pattern.compile("\\s*+(?:" + BULLET + "|\\||\\+-)");
  private static final Pattern TABLE_RULE = Pattern.compile("[-=+|:\\s]*+");
  private static final Pattern BREAK =
      Pattern.compile(
          "(?<=[^\\s\\d.][.!?])(?<!\\.\\w\\.)\\s++|(?<=[。！？])\\s*+|\\n(?=" + LISTED + ")");

  boolean isListed() {
    return isListed(text);
  }

  static boolean isListed(String text) {
    return LISTED.matcher(text).lookingAt();
  }

  List<Piece> pieces() {
    List<Piece> pieces = new ArrayList<>();
    Matcher gap = BREAK.matcher(text);
    for (int from = 0, at = line; from < text.length(); ) {
      boolean more = gap.find();
      String words = text.substring(from, more ? gap.end() : text.length());
      if (!TABLE_RULE.matcher(words).matches()) {
        pieces.add(new Piece(at, oneLine(words)));
      }
      at += lineBreaks(words);
      from += words.length();
    }
    return pieces;
  }

  static int lineBreaks(String text) {
    return (int) text.chars().filter(c -> c == '\n').count();
  }

  static String oneLine(String text) {
    return text.strip().replaceAll("\\s++", " ");
  }

  static String joined(List<Piece> pieces) {
    return pieces.stream().map(Piece::text).collect(Collectors.joining(" "));
  }
}
