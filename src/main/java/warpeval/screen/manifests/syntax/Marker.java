package warpeval.screen.manifests.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A PEP 508 environment marker, as alternatives that each list comparisons which must all hold. */
public record Marker(List<List<String>> alternatives) {
  /** Multiplying out a few bracketed alternatives can make millions of comparisons. */
  private static final int MAX_EXPANDED_LENGTH = 4000;

  private static final String VALUE = "([a-z_.]+|\"[\\w .*+-]*\"|'[\\w .*+-]*')";
  private static final Pattern COMPARISON =
      Pattern.compile(VALUE + "\\s*(===?|~=|!=|<=?|>=?|\\bnot in\\b|\\bin\\b)\\s*" + VALUE);
  private static final Pattern TOKEN =
      Pattern.compile("\\G\\s*(?:[()]|and\\b|or\\b|" + COMPARISON.pattern() + ")\\s*");
  private static final Pattern EXTRA = Pattern.compile("extra == '(.*)'|'(.*)' == extra");

  public static Optional<Marker> parse(String text) {
    if (text.isBlank()) {
      return Optional.of(new Marker(List.of(List.of())));
    }
    var tokens = new ArrayDeque<String>();
    int end = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
      // Single quotes, because Windows mangles double ones inside an argument.
      tokens.add(
          token.group(1) == null
              ? token.group().strip()
              : String.join(" ", token.group(1), token.group(2), token.group(3))
                  .replace('"', '\''));
    }
    List<List<String>> alternatives = anyOf(tokens);
    return end == text.length() && tokens.isEmpty() && !alternatives.isEmpty()
        ? Optional.of(new Marker(alternatives))
        : Optional.empty();
  }

  /** The extras that switch the requirement on. */
  public Set<String> extras() {
    var extras = new LinkedHashSet<String>();
    alternatives.forEach(all -> all.forEach(test -> extraOf(test).ifPresent(extras::add)));
    return extras;
  }

  /** What is left to test once {@code extra} is chosen, or "" for nothing. */
  public String given(String extra) {
    List<String> left =
        alternatives.stream()
            .filter(all -> all.stream().allMatch(t -> extraOf(t).orElse(extra).equals(extra)))
            .map(all -> all.stream().filter(test -> extraOf(test).isEmpty()).toList())
            .map(all -> String.join(" and ", all))
            .toList();
    return left.contains("") ? "" : String.join(" or ", left);
  }

  private static Optional<String> extraOf(String comparison) {
    Matcher extra = EXTRA.matcher(comparison);
    return extra.matches()
        ? Optional.of(extra.group(extra.group(1) == null ? 2 : 1))
        : Optional.empty();
  }

  // The three parsing steps answer an empty list for a syntax error.
  private static List<List<String>> anyOf(Deque<String> tokens) {
    var any = new ArrayList<List<String>>();
    do {
      List<List<String>> next = allOf(tokens);
      if (next.isEmpty()) {
        return next;
      }
      any.addAll(next);
      if (isTooLong(any)) {
        return List.of();
      }
    } while (take(tokens, "or"));
    return any;
  }

  private static List<List<String>> allOf(Deque<String> tokens) {
    List<List<String>> all = operand(tokens);
    while (take(tokens, "and")) {
      var product = new ArrayList<List<String>>();
      for (List<String> right : operand(tokens)) {
        all.forEach(left -> product.add(Stream.concat(left.stream(), right.stream()).toList()));
      }
      all = isTooLong(product) ? List.of() : product;
    }
    return all;
  }

  private static List<List<String>> operand(Deque<String> tokens) {
    if (take(tokens, "(")) {
      List<List<String>> inner = anyOf(tokens);
      return take(tokens, ")") ? inner : List.of();
    }
    String token = tokens.poll();
    return token != null && token.contains(" ") ? List.of(List.of(token)) : List.of();
  }

  private static boolean isTooLong(List<List<String>> alternatives) {
    return alternatives.stream().flatMap(List::stream).mapToInt(String::length).sum()
        > MAX_EXPANDED_LENGTH;
  }

  private static boolean take(Deque<String> tokens, String expected) {
    return expected.equals(tokens.peek()) && tokens.remove(expected);
  }
}
