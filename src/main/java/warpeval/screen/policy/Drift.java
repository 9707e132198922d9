package warpeval.screen.policy;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.protocol.FactKey;

/**
 * Reads a ban or a permission from the drift of a passage, where no grammar fits the sentence. What
 * is given up in syntax is made up in context: the text around must press the point, and nothing in
 * it may pull the other way.
 */
final class Drift {
  static final List<Rule> RULES = Grammar.rules("drift.txt");

  private static final Phrase NEGATION = Grammar.phrase("negation");
  private static final Phrase ANAPHOR = Grammar.phrase("anaphor");
  private static final Phrase ASIDE_FROM_IT = Grammar.phrase("oblique");
  private static final Phrase OFF_THE_POINT = Grammar.phrase("off-the-point");
  private static final Phrase PAST = Grammar.phrase("past");
  private static final Phrase VERB = Grammar.phrase("finite-verb");
  private static final Pattern CODE = Pattern.compile("`[^`]*[_/.(][^`]*`|\\w\\(\\)");

  private final Reading reading;
  private final Surroundings surroundings;

  Drift(Reading reading, Surroundings surroundings) {
    this.reading = reading;
    this.surroundings = surroundings;
  }

  /** What the rule covers, if it holds for this clause. */
  Optional<Set<String>> scopes(Rule rule, Clause clause) {
    Words words = clause.whole();
    int mention =
        rule.concerns(surroundings.sentence().topics()) ? rule.statement().indexIn(words, 0) : -1;
    if (mention < 0
        || ASIDE_FROM_IT.closes(words.slice(0, mention))
        || CODE.matcher(surroundings.sentence().passage().text()).find()
        || OFF_THE_POINT.isIn(words)
        || surroundings.doubted(clause)
        || !rule.phrases().stream().skip(2).allMatch(surroundings::close)
        || !surroundings.unopposed(rule)) {
      return Optional.empty();
    }
    var scopes = new Scopes(reading, surroundings);
    Phrase stance = rule.phrases().get(1);
    int at = stance.indexIn(words, 0);
    if (at >= 0) {
      return holds(stance, words, at, rule) && surroundings.asserts(clause)
          ? scopes.ofLoose(
              at < mention && !rule.is("machine") ? subject(clause, at) : Words.of(""), clause)
          : Optional.empty();
    }
    return !PAST.isIn(words) && isTakenUp(rule, clause)
        ? scopes.ofLoose(Words.of(""), clause)
        : Optional.empty();
  }

  /** Whether what comes next takes the stance on "it". */
  private boolean isTakenUp(Rule rule, Clause clause) {
    Phrase stance = rule.phrases().get(1);
    return Stream.concat(Stream.of(surroundings), surroundings.next().stream())
        .anyMatch(
            place ->
                (place.equals(surroundings) ? place.later(clause) : place.clauses().stream())
                    .anyMatch(
                        other -> {
                          int at = stance.indexIn(other.whole(), 0);
                          return at >= 0
                              && ANAPHOR.isIn(other.link().plus(other.whole()))
                              && holds(stance, other.whole(), at, rule)
                              && isPlain(other, place);
                        }));
  }

  /** A negation before the stance reverses it, and so does a past tense. */
  private static boolean holds(Phrase stance, Words words, int at, Rule rule) {
    Words before = words.slice(0, at);
    Words after = words.from(stance.longestAt(words, at));
    return !NEGATION.isIn(before)
        && !PAST.isIn(before)
        && !(rule.key() == FactKey.NVIDIA_PERMITTED && NEGATION.opens(after));
  }

  private static boolean isPlain(Clause clause, Surroundings surroundings) {
    return surroundings.asserts(clause)
        && !surroundings.doubted(clause)
        && !OFF_THE_POINT.isIn(clause.whole());
  }

  private static Words subject(Clause clause, int stance) {
    Words before = clause.words().slice(0, Math.max(0, stance - clause.label().size()));
    int verb = VERB.indexIn(before, 1);
    return verb < 0 ? before : before.slice(0, verb);
  }
}
