package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.protocol.facts.FactKey;

/** The closed grammar of {@code plain.txt}. It accounts for every word, or for none. */
final class PlainGrammar {
  /** A wording, and the fact that it states. */
  record Clause(FactKey key, String value, Pattern wording) {}

  private static final String SEAM = "\uE000";
  private static final String WARP = "\uE001";
  private static final String JOINT = "(?:, and |; |, | and |\\.?$)";
  private static final Map<String, String> NAMED = new HashMap<>();
  private static final List<Clause> CLAUSES = load();
  private static final Pattern NEUTRAL = Pattern.compile(expanded("<neutral>"));
  private static final Pattern ROUTINE = Pattern.compile(expanded("<routine>"));

  private final SeamNames seams;

  PlainGrammar(SeamNames seams) {
    this.seams = seams;
  }

  /** Empty if any word is left over. */
  List<Clause> clauses(String sentence) {
    String words = normal(sentence.replaceFirst("^" + ProseBlock.BULLET, ""));
    List<Clause> clauses = new ArrayList<>();
    for (int at = 0; at < words.length(); ) {
      Optional<Map.Entry<Clause, Matcher>> next = clauseAt(words, at);
      if (next.isEmpty()) {
        return List.of();
      }
      clauses.add(next.get().getKey());
      at = next.get().getValue().end();
    }
    return clauses;
  }

  /** Whether a heading or a file name names no part, time or status. */
  boolean isNeutral(String title) {
    return Stream.of(normal(title).split("[ _]", -1))
        .allMatch(word -> word.isEmpty() || NEUTRAL.matcher(word).matches());
  }

  boolean isRoutine(String heading) {
    return ROUTINE.matcher(normal(heading)).matches();
  }

  private static Optional<Map.Entry<Clause, Matcher>> clauseAt(String words, int at) {
    return CLAUSES.stream()
        .map(clause -> Map.entry(clause, clause.wording().matcher(words)))
        .filter(
            each ->
                each.getValue().region(at, words.length()).useTransparentBounds(true).lookingAt())
        .findFirst();
  }

  private String normal(String text) {
    return seams
        .replacedBy(SEAM, text.replaceAll("\\p{Co}", "?"))
        .replace("Warp", WARP)
        .toLowerCase(Locale.ROOT)
        .replaceAll("\\*\\*([^*]++)\\*\\*", "$1")
        .replaceAll("\\bdon['’]t\\b", "do not")
        .replace('-', ' ');
  }

  private static List<Clause> load() {
    List<Clause> clauses = new ArrayList<>();
    for (Map.Entry<String, String> entry : WordList.entries("plain.txt")) {
      String wording = "(?:" + expanded(entry.getValue()) + ")";
      if (entry.getKey().startsWith("<")) {
        NAMED.put(entry.getKey(), wording);
      } else {
        String[] fact = entry.getKey().split("=", 2);
        FactKey key = FactKey.valueOf(fact[0].toUpperCase(Locale.ROOT).replace('-', '_'));
        clauses.add(new Clause(key, fact[1], Pattern.compile(wording + JOINT)));
      }
    }
    return clauses;
  }

  private static String expanded(String wording) {
    String whole = wording.replace("SEAM", SEAM).replace("WARP", WARP);
    for (Map.Entry<String, String> named : NAMED.entrySet()) {
      whole = whole.replace(named.getKey(), named.getValue());
    }
    return whole;
  }
}
