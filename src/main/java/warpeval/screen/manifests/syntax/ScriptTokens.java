package warpeval.screen.manifests.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Splits a script into tokens. Unlike the parser of source, it keeps the text of every string. */
final class ScriptTokens {
  static final Set<String> OPENERS = Set.of("(", "[", "{");
  static final Set<String> CLOSERS = Set.of(")", "]", "}");
  private static final Pattern STRING_PREFIX = Pattern.compile("(?i)[rubf]{0,2}");

  /** {@code symbol} is a name, a mark, or a quote for a string whose content is {@code text}. */
  record Token(String symbol, String text, int line, int depth) {}

  private ScriptTokens() {}

  static List<Token> of(String script) {
    List<Token> tokens = new ArrayList<>();
    int line = 1;
    int depth = 0;
    for (int i = 0, end; i < script.length(); i = end) {
      char c = script.charAt(i);
      end = i;
      while (end < script.length() && Character.isJavaIdentifierPart(script.charAt(end))) {
        end++;
      }
      String word = script.substring(i, end);
      boolean quoted = script.startsWith("'", end) || script.startsWith("\"", end);
      if (quoted && STRING_PREFIX.matcher(word).matches()) {
        String mark = script.substring(end, end + 1);
        String quote = script.startsWith(mark.repeat(3), end) ? mark.repeat(3) : mark;
        int open = end + quote.length();
        for (end = open; end < script.length() && !script.startsWith(quote, end); end++) {
          end += script.charAt(end) == '\\' ? 1 : 0;
        }
        String text = script.substring(open, Math.min(end, script.length()));
        tokens.add(new Token("\"", text.replaceAll("\\\\(['\"])", "$1"), line, depth));
        line += (int) text.chars().filter(letter -> letter == '\n').count();
        end += quote.length();
      } else if (c == '#') {
        end = script.indexOf('\n', i) < 0 ? script.length() : script.indexOf('\n', i);
      } else if (script.startsWith("\\\n", i)) {
        end = i + 2;
        line++;
      } else {
        end = Math.max(end, i + 1);
        String symbol = script.substring(i, end);
        depth = Math.max(0, depth - (CLOSERS.contains(symbol) ? 1 : 0));
        if (c == '\n' ? depth == 0 : !Character.isWhitespace(c)) {
          tokens.add(new Token(symbol, "", line, depth));
        }
        depth += OPENERS.contains(symbol) ? 1 : 0;
        line += c == '\n' ? 1 : 0;
      }
    }
    return tokens;
  }
}
