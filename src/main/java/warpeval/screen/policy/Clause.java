package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.List;

/**
 * One statement of a sentence.
 *
 * @param start its position in the sentence
 * @param link the word that joins it to the clause before
 * @param label what stood before a colon, or a phrase such as "in production," put in front
 */
record Clause(int start, Words link, Words label, Words words) {
  private static final Phrase BREAK = Grammar.phrase("clause-break");
  private static final Phrase COORDINATOR = Grammar.phrase("coordinator");
  private static final Phrase CLAUSE_START = Grammar.phrase("clause-start");
  private static final Phrase BARE_PREDICATE = Grammar.phrase("bare-predicate");
  private static final Phrase VERB = Grammar.phrase("finite-verb");
  private static final Phrase AUXILIARY = Grammar.phrase("auxiliary");
  private static final Phrase RELATIVE = Grammar.phrase("relative");
  private static final Phrase OPENER = Grammar.phrase("opener");
  private static final Phrase FRONTED = Grammar.phrase("fronted");
  private static final Phrase SUBORDINATOR = Grammar.phrase("subordinator");

  /** A clause without a subject of its own gets the one before it. */
  static List<Clause> split(Words sentence) {
    var clauses = new ArrayList<Clause>();
    Words link = Words.NONE;
    int start = 0;
    for (int at = 0; at <= sentence.size(); at++) {
      int next = at == sentence.size() ? at : afterBreak(sentence, start, at, link);
      if (next >= 0) {
        Words words = sentence.slice(start, at);
        if (!clauses.isEmpty() && BARE_PREDICATE.opens(words)) {
          words = clauses.get(clauses.size() - 1).subject().plus(words);
        }
        if (!words.isEmpty()) {
          clauses.add(new Clause(start, link, Words.NONE, words).trimmed());
        }
        link = sentence.slice(at, next);
        start = next;
        at = Math.max(at, next - 1);
      }
    }
    return clauses;
  }

  /**
   * What comes before the clause's own verb. The verb right after "that" belongs to the subject.
   */
  Words subject() {
    int verb = VERB.indexIn(words, 1);
    if (verb > 1 && RELATIVE.closes(words.slice(0, verb))) {
      int own = AUXILIARY.indexIn(words, verb + 1);
      verb = own < 0 ? verb : own;
    }
    return verb < 0 ? words : words.slice(0, verb);
  }

  Words whole() {
    return label.isEmpty() ? words : label.plus(words);
  }

  /** The clause itself, and its halves on either side of a colon. */
  List<Clause> readings() {
    int colon = words.list().indexOf(":");
    if (colon < 0) {
      return List.of(this);
    }
    Words before = words.slice(0, colon);
    var readings = new ArrayList<>(List.of(this));
    if (VERB.isIn(before)) {
      readings.add(new Clause(start, link, label, before));
    }
    readings.addAll(
        new Clause(start, link, label.plus(before), words.from(colon + 1)).trimmed().readings());
    return readings;
  }

  private static int afterBreak(Words sentence, int start, int at, Words link) {
    int next = BREAK.longestAt(sentence, at);
    if (next >= 0) {
      return next;
    }
    next = COORDINATOR.longestAt(sentence, at);
    if (next < 0 || !VERB.isIn(sentence.slice(start, at))) {
      return -1;
    }
    // The second of two commas closes an insertion, and the verb after it is the clause's own.
    if (next == at + 1
        && sentence.get(at).equals(",")
        && sentence.slice(start, at).positionsOf(",") != 0
        && BARE_PREDICATE.longestAt(sentence, next) >= 0) {
      return -1;
    }
    boolean endsFrontedClause = SUBORDINATOR.closes(link) && sentence.get(at).equals(",");
    return endsFrontedClause || CLAUSE_START.longestAt(sentence, next) >= 0 ? next : -1;
  }

  private Clause trimmed() {
    Words rest = words.from(Math.max(0, OPENER.longestAt(words, 0)));
    int fronted = FRONTED.longestAt(rest, 0);
    return fronted < 0
        ? new Clause(start, link, label, rest)
        : new Clause(
                start,
                link,
                label.plus(
                    rest.slice(0, rest.get(fronted - 1).equals(",") ? fronted - 1 : fronted)),
                rest.from(fronted))
            .trimmed();
  }
}
