package warpeval.screen.manifests;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates the strings, lists and dicts of a Python script, through plain names and sums. */
final class PythonLiterals {
  private static final int MAX_DEPTH = 20;
  private static final int MAX_STEPS = 50_000;
  private static final Pattern STRING_PREFIX = Pattern.compile("(?i)[rubf]{0,2}");
  private static final Set<String> OPENERS = Set.of("(", "[", "{");
  private static final Set<String> CLOSERS = Set.of(")", "]", "}");
  private static final Set<String> ENDS = Set.of(")", "]", "}", ",", ":", "\n", "");
  private static final Value UNKNOWN = new Value(List.of(), Map.of(), false);

  private final List<Token> tokens = new ArrayList<>();
  private final Map<String, Integer> assignments = new HashMap<>();
  private final Set<String> changed = new HashSet<>();
  private int at;
  private int steps;

  record Text(String text, int line) {}

  /** Flattened strings and a dict's entries; {@code complete} when nothing else was in it. */
  record Value(List<Text> texts, Map<String, Value> entries, boolean complete) {
    Value plus(Value other) {
      var merged = new LinkedHashMap<>(entries);
      merged.putAll(other.entries);
      List<Text> joined = Stream.concat(texts.stream(), other.texts.stream()).toList();
      return new Value(joined, merged, complete && other.complete);
    }
  }

  /** {@code symbol} is a name, a mark, or a quote for a string whose content is {@code text}. */
  private record Token(String symbol, String text, int line, int depth) {}

  PythonLiterals(String script) {
    tokenize(script);
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).depth() > 0 || (i > 0 && !symbol(i - 1).equals("\n"))) {
        continue;
      }
      if (symbol(i + 1).equals("=") && !assignments.containsKey(symbol(i))) {
        assignments.put(symbol(i), i + 2);
      } else if (Set.of("=", "+", ".", "[").contains(symbol(i + 1))) {
        changed.add(symbol(i));
      }
    }
  }

  /** The value given for a keyword of {@code setup()}, there or in a dict of arguments. */
  Optional<Value> argument(String keyword) {
    int fallback = -1;
    boolean inSetup = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      inSetup = token.depth() == 0 ? symbol(i - 1).equals("setup") : inSetup;
      boolean named = token.symbol().equals(keyword) && symbol(i + 1).equals("=");
      if (named && inSetup && token.depth() == 1) {
        return Optional.of(valueAt(i + 2, 0));
      }
      boolean keyed = token.text().equals(keyword) && symbol(i + 1).equals(":");
      if ((named || keyed) && token.depth() == 1 && !keyword.equals("name")) {
        fallback = i + 2;
      }
    }
    return fallback < 0 ? Optional.empty() : Optional.of(valueAt(fallback, 0));
  }

  private Value valueAt(int start, int depth) {
    int resume = at;
    at = start;
    Value value = expression(depth);
    at = resume;
    return value;
  }

  private Value expression(int depth) {
    int start = at;
    Value value = atom(depth);
    boolean text = symbol(start).equals("\"");
    while (!text && symbol(at).equals("+")) {
      at++;
      text = symbol(at).equals("\"");
      value = value.plus(atom(depth));
    }
    if (ENDS.contains(symbol(at)) && !(text && !symbol(start).equals("\""))) {
      return value;
    }
    while (at < tokens.size()
        && (tokens.get(at).depth() > tokens.get(start).depth()
            || !ENDS.contains(symbol(at))
            || (CLOSERS.contains(symbol(at))
                && tokens.get(at).depth() == tokens.get(start).depth()))) {
      at++;
    }
    return UNKNOWN;
  }

  private Value atom(int depth) {
    if (depth > MAX_DEPTH || ++steps > MAX_STEPS || ENDS.contains(symbol(at))) {
      return UNKNOWN;
    }
    Token token = tokens.get(at++);
    if (token.symbol().equals("\"")) {
      var text = new StringBuilder(token.text());
      while (symbol(at).equals("\"")) {
        text.append(tokens.get(at++).text());
      }
      return new Value(List.of(new Text(text.toString(), token.line())), Map.of(), true);
    }
    if (token.symbol().equals("*")) {
      return atom(depth + 1);
    }
    if (token.symbol().equals("dict") && symbol(at).equals("(")) {
      at++;
      return items(depth + 1);
    }
    if (OPENERS.contains(token.symbol())) {
      return items(depth + 1);
    }
    Integer assigned = assignments.get(token.symbol());
    Value value = assigned == null ? UNKNOWN : valueAt(assigned, depth + 1);
    return changed.contains(token.symbol()) ? value.plus(UNKNOWN) : value;
  }

  private Value items(int depth) {
    Value all = new Value(List.of(), Map.of(), true);
    while (at < tokens.size() && !CLOSERS.contains(symbol(at))) {
      if (steps > MAX_STEPS || all.texts().size() > MAX_STEPS / 10) {
        at = tokens.size();
        return UNKNOWN;
      }
      Token first = tokens.get(at);
      if (symbol(at + 1).equals("=") || (symbol(at).equals("\"") && symbol(at + 1).equals(":"))) {
        at += 2;
        String key = first.symbol().equals("\"") ? first.text() : first.symbol();
        all = all.plus(new Value(List.of(), Map.of(key, expression(depth)), true));
      } else {
        all = all.plus(expression(depth));
      }
      if (symbol(at).equals(":")) {
        at++;
        expression(depth);
        all = all.plus(UNKNOWN);
      }
      at += CLOSERS.contains(symbol(at)) ? 0 : 1;
    }
    at++;
    return all;
  }

  private String symbol(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).symbol() : "";
  }

  private void tokenize(String script) {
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
  }
}
