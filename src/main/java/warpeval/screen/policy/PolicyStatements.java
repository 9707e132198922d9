package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import warpeval.protocol.FactKey;
import warpeval.screen.policy.Finding.Certainty;

/**
 * Reads bans and permissions. One sentence can end an evaluation, so a clause is settled only when
 * the grammar accounts for all of it: a word left over may be the one that reverses it.
 */
final class PolicyStatements {
  private static final List<Rule> RULES = Grammar.rules("policies.txt");
  private static final List<Rule> HINTS = Grammar.rules("hints.txt");
  private static final Phrase SUBJECT_MATTER = Grammar.phrase("subject-matter");
  private static final Phrase HARMLESS_TAIL = Grammar.phrase("harmless-tail");
  private static final Phrase OPTIONAL_TAIL = Grammar.phrase("optional-tail");
  private static final Phrase PLACE = Grammar.phrase("place-preposition");
  private static final Phrase SIDE = Grammar.phrase("side-matter");
  private static final Phrase NEGATION = Grammar.phrase("negation");
  private static final Pattern SETTING =
      Pattern.compile("(?<![\\w-])--[a-z]|\\w=\\S|\\bpip install");

  private final Reading reading;

  PolicyStatements(Reading reading) {
    this.reading = reading;
  }

  List<Finding> read(int index) {
    Sentence sentence = reading.sentence(index);
    // A sentence that shows a flag or a setting tells how to use the program.
    if (!sentence.has(SUBJECT_MATTER) || SETTING.matcher(sentence.passage().quote()).find()) {
      return List.of();
    }
    List<Clause> clauses = Clause.split(sentence.words());
    var surroundings = new Surroundings(reading, index, clauses);
    var findings = new ArrayList<Finding>();
    for (Clause whole : clauses) {
      for (Clause clause : whole.readings()) {
        RULES.forEach(rule -> findings.addAll(apply(rule, clause, surroundings)));
      }
    }
    if (findings.stream().anyMatch(finding -> finding.certainty() == Certainty.SETTLED)) {
      findings.removeIf(finding -> finding.certainty() != Certainty.SETTLED);
      return findings;
    }
    return surroundings.isInstructions()
        ? List.of()
        : findings.isEmpty() ? hint(sentence) : findings.subList(0, 1);
  }

  private List<Finding> apply(Rule rule, Clause clause, Surroundings surroundings) {
    Words words = clause.words();
    List<Finding> best = List.of();
    for (int start = rule.statement().indexIn(words, 0);
        start >= 0 && rule.hasCompanyIn(words);
        start = rule.statement().indexIn(words, start + 1)) {
      Words subject = words.slice(0, start);
      Optional<Set<String>> scopes =
          subject.isEmpty() || rule.is("subject")
              ? scopes(rule, clause, start, surroundings)
              : Optional.empty();
      if (scopes.isPresent() && surroundings.allow(rule, clause)) {
        return scopes.get().stream()
            .map(scope -> finding(rule, surroundings.sentence(), Certainty.SETTLED, scope))
            .toList();
      }
      if (!SIDE.isIn(words) && !NEGATION.isIn(subject) && !rule.is("quiet")) {
        best = List.of(finding(rule, surroundings.sentence(), Certainty.DOUBTFUL, reading.home()));
      }
    }
    return best;
  }

  /** What the statement covers, if all that follows it is understood. */
  private Optional<Set<String>> scopes(
      Rule rule, Clause clause, int start, Surroundings surroundings) {
    Words words = clause.words();
    Phrase tail = rule.key() == FactKey.NVIDIA_PERMITTED ? OPTIONAL_TAIL : HARMLESS_TAIL;
    long ends = tail.ends(words, rule.statement().ends(words, 1L << start));
    int end = Long.SIZE - 1 - Long.numberOfLeadingZeros(ends);
    Words rest = words.from(end);
    if (!rest.isEmpty() && !PLACE.opens(rest)) {
      return Optional.empty();
    }
    return new Scopes(reading, surroundings).of(words.slice(0, start), rest, clause.label());
  }

  private List<Finding> hint(Sentence sentence) {
    return HINTS.stream()
        .filter(rule -> sentence.has(rule.statement()) && rule.hasCompanyIn(sentence.words()))
        .filter(rule -> rule.is("anywhere") || !sentence.has(SIDE))
        .limit(1)
        .map(rule -> finding(rule, sentence, Certainty.TOUCHED, reading.home()))
        .toList();
  }

  private Finding finding(Rule rule, Sentence sentence, Certainty certainty, String scope) {
    return reading.finding(rule.key(), rule.value(), sentence.passage(), certainty, scope);
  }
}
