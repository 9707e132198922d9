package warpeval.screen.manifests.syntax;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.screen.manifests.syntax.ScriptTokens.Token;

/** Evaluates the strings, lists and dicts of a Python script, through plain names and sums. */
public final class PythonLiterals {
  private static final int MAX_DEPTH = 20;

  /** Names that refer to one another can double a value with each line. */
  private static final int MAX_STEPS = 20_000;

  private static final int MAX_ITEMS = 2000;
  private static final int CHARACTERS_PER_STEP = 100;
  private static final Set<String> ENDS = Set.of(")", "]", "}", ",", ":", "\n", "");
  private static final Value UNKNOWN = new Value(List.of(), Map.of(), false);

  private final List<Token> tokens;
  private final Map<String, Integer> assignments = new HashMap<>();
  private final Set<String> changed = new HashSet<>();
  private int at;
  private int steps;

  public record Text(String text, int line) {}

  /** Flattened strings and a dict's entries; {@code complete} when nothing else was in it. */
  public record Value(List<Text> texts, Map<String, Value> entries, boolean complete) {
    Value plus(Value other) {
      if (texts.size() + entries.size() + other.texts.size() + other.entries.size() > MAX_ITEMS) {
        throw new ManifestLimits.Exceeded(MAX_ITEMS + " items in a list");
      }
      var merged = new LinkedHashMap<>(entries);
      merged.putAll(other.entries);
      List<Text> joined = Stream.concat(texts.stream(), other.texts.stream()).toList();
      return new Value(joined, merged, complete && other.complete);
    }
  }

  public PythonLiterals(String script) {
    tokens = ScriptTokens.of(script);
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
  public Optional<Value> argument(String keyword) {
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
            || (ScriptTokens.CLOSERS.contains(symbol(at))
                && tokens.get(at).depth() == tokens.get(start).depth()))) {
      spend(1);
      at++;
    }
    return UNKNOWN;
  }

  private Value atom(int depth) {
    spend(1);
    if (depth > MAX_DEPTH || ENDS.contains(symbol(at))) {
      return UNKNOWN;
    }
    Token token = tokens.get(at++);
    if (token.symbol().equals("\"")) {
      var text = new StringBuilder(token.text());
      while (symbol(at).equals("\"")) {
        spend(1);
        text.append(tokens.get(at++).text());
      }
      spend(text.length() / CHARACTERS_PER_STEP);
      return new Value(List.of(new Text(text.toString(), token.line())), Map.of(), true);
    }
    if (token.symbol().equals("*")) {
      return atom(depth + 1);
    }
    if (token.symbol().equals("dict") && symbol(at).equals("(")) {
      at++;
      return items(depth + 1);
    }
    if (ScriptTokens.OPENERS.contains(token.symbol())) {
      return items(depth + 1);
    }
    Integer assigned = assignments.get(token.symbol());
    Value value = assigned == null ? UNKNOWN : valueAt(assigned, depth + 1);
    return changed.contains(token.symbol()) ? value.plus(UNKNOWN) : value;
  }

  private Value items(int depth) {
    Value all = new Value(List.of(), Map.of(), true);
    while (at < tokens.size() && !ScriptTokens.CLOSERS.contains(symbol(at))) {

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
      at += ScriptTokens.CLOSERS.contains(symbol(at)) ? 0 : 1;
    }
    at++;
    return all;
  }

  private void spend(int more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw new ManifestLimits.Exceeded(MAX_STEPS + " steps to work out its lists");
    }
  }

  private String symbol(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).symbol() : "";
  }
}
