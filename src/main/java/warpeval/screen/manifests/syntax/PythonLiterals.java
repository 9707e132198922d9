package warpeval.screen.manifests.syntax;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.screen.syntax.Lexeme;
import warpeval.screen.syntax.Token;

/** Evaluates the strings, lists and dicts of a Python script, through plain names and sums. */
public final class PythonLiterals {
  private static final int MAX_DEPTH = 20;

  /** Names that refer to one another can double a value with each line. */
  private static final int MAX_STEPS = 20_000;

  private static final int MAX_ITEMS = 2000;
  private static final int CHARACTERS_PER_STEP = 100;
  private static final Set<Token> ENDS =
      Set.of(
          Token.CLOSE_PAREN,
          Token.CLOSE_BRACKET,
          Token.CLOSE_BRACE,
          Token.COMMA,
          Token.COLON,
          Token.NEWLINE,
          Token.END);
  private static final Set<Token> CHANGES =
      Set.of(Token.ASSIGN, Token.PLUS, Token.DOT, Token.OPEN_BRACKET);
  private static final Value UNKNOWN = new Value(List.of(), Map.of(), false);

  private final List<Lexeme> tokens;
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
    tokens = Lexeme.allOf(script);
    for (int i = 0; i < tokens.size(); i++) {
      if (kind(i) != Token.NAME || (i > 0 && kind(i - 1) != Token.NEWLINE)) {
        continue;
      }
      if (kind(i + 1) == Token.ASSIGN && !assignments.containsKey(name(i))) {
        assignments.put(name(i), i + 2);
      } else if (CHANGES.contains(kind(i + 1))) {
        changed.add(name(i));
      }
    }
  }

  /** The value given for a keyword of {@code setup()}, there or in a dict of arguments. */
  public Optional<Value> argument(String keyword) {
    int fallback = -1;
    boolean inSetup = false;
    for (int i = 0; i < tokens.size(); i++) {
      Lexeme token = tokens.get(i);
      inSetup = token.depth() == 0 ? name(i - 1).equals("setup") : inSetup;
      boolean named = name(i).equals(keyword) && kind(i + 1) == Token.ASSIGN;
      if (named && inSetup && token.depth() == 1) {
        return Optional.of(valueAt(i + 2, 0));
      }
      boolean keyed =
          token.kind() == Token.STRING
              && token.text().equals(keyword)
              && kind(i + 1) == Token.COLON;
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
    boolean text = kind(start) == Token.STRING;
    while (!text && kind(at) == Token.PLUS) {
      at++;
      text = kind(at) == Token.STRING;
      value = value.plus(atom(depth));
    }
    if (ENDS.contains(kind(at)) && !(text && kind(start) != Token.STRING)) {
      return value;
    }
    while (at < tokens.size()
        && (tokens.get(at).depth() > tokens.get(start).depth()
            || !ENDS.contains(kind(at))
            || (Lexeme.CLOSERS.contains(kind(at))
                && tokens.get(at).depth() == tokens.get(start).depth()))) {
      spend(1);
      at++;
    }
    return UNKNOWN;
  }

  private Value atom(int depth) {
    spend(1);
    if (depth > MAX_DEPTH || ENDS.contains(kind(at))) {
      return UNKNOWN;
    }
    Lexeme token = tokens.get(at++);
    if (token.kind() == Token.STRING) {
      var text = new StringBuilder(token.text());
      while (kind(at) == Token.STRING) {
        spend(1);
        text.append(tokens.get(at++).text());
      }
      spend(text.length() / CHARACTERS_PER_STEP);
      return new Value(List.of(new Text(unescaped(text.toString()), token.line())), Map.of(), true);
    }
    if (token.kind() == Token.STAR) {
      return atom(depth + 1);
    }
    if (name(at - 1).equals("dict") && kind(at) == Token.OPEN_PAREN) {
      at++;
      return items(depth + 1);
    }
    if (Lexeme.OPENERS.contains(token.kind())) {
      return items(depth + 1);
    }
    Integer assigned = assignments.get(name(at - 1));
    Value value = assigned == null ? UNKNOWN : valueAt(assigned, depth + 1);
    return changed.contains(token.text()) ? value.plus(UNKNOWN) : value;
  }

  private Value items(int depth) {
    Value all = new Value(List.of(), Map.of(), true);
    while (at < tokens.size() && !Lexeme.CLOSERS.contains(kind(at))) {
      Lexeme first = tokens.get(at);
      if (kind(at + 1) == Token.ASSIGN
          || (kind(at) == Token.STRING && kind(at + 1) == Token.COLON)) {
        at += 2;
        all = all.plus(new Value(List.of(), Map.of(first.text(), expression(depth)), true));
      } else {
        all = all.plus(expression(depth));
      }
      if (kind(at) == Token.COLON) {
        at++;
        expression(depth);
        all = all.plus(UNKNOWN);
      }
      at += Lexeme.CLOSERS.contains(kind(at)) ? 0 : 1;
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

  private static String unescaped(String text) {
    return text.replaceAll("\\\\(['\"])", "$1");
  }

  private Token kind(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).kind() : Token.END;
  }

  private String name(int index) {
    return kind(index) == Token.NAME ? tokens.get(index).text() : "";
  }
}
