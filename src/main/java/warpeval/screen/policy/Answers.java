package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a question and its yes or no as the statement that they make together. */
final class Answers {
  private static final Pattern LABEL = Pattern.compile("(?i)^(?:q|a|question|answer)[:.] *");
  private static final Pattern ANSWER =
      Pattern.compile(
          "(?i)(?:sorry,? )?(?:(yes|sure|absolutely|gladly|certainly|of"
              + " course)|no|never|nope|none|we do(?:n['’]t| not))(?:,? (?:please|sorry))?"
              + " *(?:[.!,;:—–-]+|$)(.*)");
  private static final Phrase AUXILIARY = Grammar.phrase("auxiliary");
  private static final Phrase PREDICATE = Grammar.phrase("predicate");
  private static final Phrase NEGATION = Grammar.phrase("negation");
  private static final Phrase INTERROGATIVE = Grammar.phrase("interrogative");
  private static final Phrase ASKER = Grammar.phrase("asker");

  private Answers() {}

  static List<Passage> join(List<Passage> passages) {
    var joined = new ArrayList<Passage>();
    for (Passage passage : passages) {
      int last = joined.size() - 1;
      Optional<Passage> statement =
          last >= 0 && joined.get(last).text().endsWith("?")
              ? statement(joined.get(last), passage)
              : Optional.empty();
      if (statement.isPresent()) {
        joined.set(last, statement.get());
      } else {
        joined.add(passage);
      }
    }
    return joined;
  }

  private static Optional<Passage> statement(Passage question, Passage reply) {
    Words asked = Words.of(LABEL.matcher(question.text()).replaceFirst("").replace("?", ""));
    String said = LABEL.matcher(reply.text()).replaceFirst("");
    Matcher answer = ANSWER.matcher(said);
    boolean sameRow = question.quote().equals(reply.quote());
    String quote = sameRow ? question.quote() : question.quote() + " " + reply.quote();
    if (!answer.matches() || NEGATION.isIn(asked)) {
      return sameRow
          ? Optional.of(
              question.reworded(
                  quote, asked.from(Math.max(0, INTERROGATIVE.longestAt(asked, 0))) + ": " + said))
          : Optional.empty();
    }
    boolean yes = answer.group(1) != null;
    String remark = answer.group(2).isBlank() ? "" : "; " + answer.group(2);
    int verb = PREDICATE.indexIn(asked, 2);
    if (!AUXILIARY.opens(asked) || verb < 0) {
      return Optional.of(question.reworded(quote, asked + (yes ? ": yes" : ": no") + remark));
    }
    Words subject = asked.slice(1, verb);
    // "Can I add one? Yes." gives leave, where "I can add one" would only claim a skill.
    boolean leave = ASKER.isAll(subject) && Set.of("can", "may").contains(asked.get(0));
    String opening = leave ? "contributors may" : subject + " " + asked.get(0);
    return Optional.of(
        question.reworded(quote, opening + (yes ? " " : " not ") + asked.from(verb) + remark));
  }
}
