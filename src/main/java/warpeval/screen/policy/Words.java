package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text as lower-case words and marks, few enough that a set of positions fits in a long. */
final class Words {
  static final Words NONE = new Words(List.of());

  private static final int LIMIT = 62;
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\d+(?:[.,]\\d+){0,8}(?![\\p{L}&&[^mµunsxkg]])|\\p{L}[\\p{L}\\d_]*+(?:'\\p{L}+)?|\\d\\w*"
              + "|[,;:?%\"]|\\s[-–]+\\s|—|&|(?<=\\p{L})/(?=\\p{L})|[✓✔✅✗✘❌🚫]");
  private static final Map<String, String> SPELLINGS =
      Map.ofEntries(
          Map.entry("cannot", "can not"),
          Map.entry("can't", "can not"),
          Map.entry("won't", "will not"),
          Map.entry("shan't", "shall not"),
          Map.entry("it's", "it is"),
          Map.entry("there's", "there is"),
          Map.entry("that's", "that is"),
          Map.entry("i'm", "i am"),
          Map.entry("&", "and"),
          Map.entry("/", "or"),
          Map.entry("—", ";"),
          Map.entry("✓", "yes"),
          Map.entry("✔", "yes"),
          Map.entry("✅", "yes"),
          Map.entry("✗", "no"),
          Map.entry("✘", "no"),
          Map.entry("❌", "no"),
          Map.entry("🚫", "no"));
  private static final Map<String, String> CONTRACTIONS =
      Map.of(
          "n't", " not", "'ll", " will", "'re", " are", "'ve", " have", "'d", " would", "'s", "");

  private final String[] array;
  private final boolean cut;
  private final IdentityHashMap<Phrase, Long> searched = new IdentityHashMap<>(2);

  Words(List<String> words) {
    cut = words.size() > LIMIT;
    array = (cut ? words.subList(0, LIMIT) : words).toArray(new String[0]);
  }

  static Words of(String text) {
    var words = new ArrayList<String>();
    String lower =
        text.toLowerCase(Locale.ROOT).replace('’', '\'').replace('“', '"').replace('”', '"');
    for (Matcher token = TOKEN.matcher(lower); words.size() <= LIMIT && token.find(); ) {
      String spelled = spell(token.group());
      if (spelled.indexOf(' ') < 0) {
        words.add(spelled);
      } else {
        words.addAll(List.of(spelled.strip().split(" ")));
      }
    }
    return new Words(words);
  }

  private static String spell(String token) {
    if (Character.isWhitespace(token.charAt(0))) {
      return ";";
    }
    String spelled = SPELLINGS.getOrDefault(token, token);
    if (spelled.indexOf('\'') >= 0) {
      for (Map.Entry<String, String> ending : CONTRACTIONS.entrySet()) {
        if (spelled.endsWith(ending.getKey())) {
          return spelled.substring(0, spelled.length() - ending.getKey().length())
              + ending.getValue();
        }
      }
    }
    return spelled;
  }

  int size() {
    return array.length;
  }

  boolean isEmpty() {
    return array.length == 0;
  }

  /** Whether words past the limit were dropped, so that the sense is not all here. */
  boolean isCut() {
    return cut;
  }

  String get(int index) {
    return array[index];
  }

  List<String> list() {
    return Arrays.asList(array);
  }

  long positionsOf(String word) {
    long positions = 0;
    for (int i = 0; i < array.length; i++) {
      positions |= array[i].equals(word) ? 1L << i : 0;
    }
    return positions;
  }

  /** Where a phrase ends, wherever it starts; remembered. */
  long endsFromAnywhere(Phrase phrase) {
    Long ends = searched.get(phrase);
    if (ends == null) {
      ends = phrase.ends(this, everyPosition());
      searched.put(phrase, ends);
    }
    return ends;
  }

  long everyPosition() {
    return (1L << array.length) - 1;
  }

  Words slice(int from, int to) {
    return new Words(list().subList(from, to));
  }

  Words from(int start) {
    return start == 0 ? this : slice(start, size());
  }

  Words plus(Words more) {
    return new Words(Stream.concat(list().stream(), more.list().stream()).toList());
  }

  @Override
  public String toString() {
    return String.join(" ", array);
  }
}
