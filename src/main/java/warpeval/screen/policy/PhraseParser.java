package warpeval.screen.policy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Parses the notation of the grammar files, which words.txt explains. */
final class PhraseParser {
  private static final int MAX_REPEATS = 8;
  private static final String MARKS = "()[]{}|!";

  private final Deque<String> tokens = new ArrayDeque<>();
  private final Function<String, Phrase> named;

  private PhraseParser(String text, Function<String, Phrase> named) {
    this.named = named;
    for (int i = 0, end; i < text.length(); i = end) {
      char first = text.charAt(i);
      end = first == '/' ? text.indexOf('/', i + 1) + 1 : i + 1;
      while (inWord(first) && end < text.length() && inWord(text.charAt(end))) {
        end++;
      }
      if (first != ' ') {
        tokens.add(text.substring(i, end));
      }
    }
  }

  static Phrase parse(String text, Function<String, Phrase> named) {
    var parser = new PhraseParser(text + ")", named);
    Phrase phrase = parser.choice(")");
    if (!parser.tokens.isEmpty()) {
      throw new IllegalArgumentException("Unbalanced brackets in: " + text);
    }
    return phrase;
  }

  private static boolean inWord(char c) {
    return c != ' ' && MARKS.indexOf(c) < 0;
  }

  private Phrase choice(String closer) {
    var byFirstWord = new HashMap<String, List<Phrase>>();
    var others = new ArrayList<Phrase>();
    do {
      var parts = new ArrayList<Phrase>();
      while (!tokens.element().equals("|") && !tokens.element().equals(closer)) {
        parts.add(element());
      }
      if (parts.get(0) instanceof Phrase.Listed first) {
        var rest = new Phrase.Sequence(List.copyOf(parts.subList(1, parts.size())));
        for (String form : first.forms()) {
          byFirstWord.computeIfAbsent(form, word -> new ArrayList<>(1)).add(rest);
        }
      } else {
        others.add(parts.size() == 1 ? parts.get(0) : new Phrase.Sequence(parts));
      }
    } while (tokens.remove().equals("|"));
    return byFirstWord.isEmpty() && others.size() == 1
        ? others.get(0)
        : new Phrase.Choice(byFirstWord, others);
  }

  private Phrase element() {
    String token = tokens.remove();
    String inner = token.length() > 2 ? token.substring(1, token.length() - 1) : "";
    return switch (token.charAt(0)) {
      case '(' -> choice(")");
      case '[' -> new Phrase.Repeat(choice("]"), 1);
      case '{' -> new Phrase.Repeat(choice("}"), MAX_REPEATS);
      case '!' -> new Phrase.Unless(element());
      case '<' -> named.apply(inner);
      case '/' -> new Phrase.Word(Pattern.compile(inner).asMatchPredicate());
      case '_' -> new Phrase.Word(word -> true);
      case '#' -> new Phrase.Word(word -> Character.isDigit(word.charAt(0)));
      case ')', ']', '}' -> throw new IllegalArgumentException("Unexpected " + token + tokens);
      default -> new Phrase.Listed(forms(token));
    };
  }

  private static Set<String> forms(String token) {
    if (!token.endsWith("+") && !token.endsWith("~")) {
      return Set.of(token);
    }
    String word = token.substring(0, token.length() - 1);
    String stem = word.substring(0, word.length() - 1);
    String last = word.substring(stem.length());
    var forms = new HashSet<>(List.of(word, word + "s", word + "es"));
    if (last.equals("y")) {
      forms.add(stem + "ies");
    }
    if (token.endsWith("~")) {
      for (String base : last.equals("e") ? List.of(stem) : List.of(word, word + last)) {
        forms.addAll(List.of(base + "ed", base + "ing"));
      }
      forms.add(last.equals("y") ? stem + "ied" : word);
    }
    return forms;
  }
}
