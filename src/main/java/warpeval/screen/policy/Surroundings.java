package warpeval.screen.policy;

import java.util.List;
import java.util.stream.Stream;
import warpeval.protocol.FactKey;

/** What the rest of a sentence, its headings and its neighbours do to a clause in it. */
final class Surroundings {
  private static final Phrase DOUBT = Grammar.phrase("doubt");
  private static final Phrase PAST = Grammar.phrase("past");
  private static final Phrase CONDITION = Grammar.phrase("condition");
  private static final Phrase CONCESSION = Grammar.phrase("concession");
  private static final Phrase REASON = Grammar.phrase("reason");
  private static final Phrase OPTIONAL_TERMS = Grammar.phrase("optional-terms");
  private static final Phrase NARROWED = Grammar.phrase("narrowed-ban");
  private static final Phrase TENTATIVE = Grammar.phrase("tentative-heading");
  private static final Phrase INSTRUCTIONS = Grammar.phrase("instructions-heading");
  private static final Phrase RULE_BOOK = Grammar.phrase("rule-book");
  private static final Phrase EMPHASIS = Grammar.phrase("emphasis");
  private static final Phrase RETRACTION = Grammar.phrase("retraction");
  private static final Phrase UNDECIDED = Grammar.phrase("undecided");
  private static final Phrase CARVE_OUT = Grammar.phrase("carve-out");
  private static final Phrase VENDOR_TERMS = Grammar.phrase("vendor-terms");
  private static final Phrase SIDE = Grammar.phrase("side-matter");

  private final Reading reading;
  private final int index;
  private final List<Clause> clauses;

  Surroundings(Reading reading, int index, List<Clause> clauses) {
    this.reading = reading;
    this.index = index;
    this.clauses = clauses;
  }

  Sentence sentence() {
    return reading.sentence(index);
  }

  /** What a pronoun may point back to. */
  Words before() {
    return clauses.size() > 1 || index == 0
        ? clauses.get(0).words()
        : reading.sentence(index - 1).words();
  }

  boolean near(Phrase phrase) {
    return reading.around(index).anyMatch(sentence -> sentence.has(phrase));
  }

  boolean isInstructions() {
    List<Words> frame = frame();
    return !frame.isEmpty() && INSTRUCTIONS.isIn(frame.get(frame.size() - 1));
  }

  /** Whether the clause is asserted, as true today, by the project itself. */
  boolean asserts(Clause clause) {
    Sentence sentence = sentence();
    return !sentence.words().isCut()
        && !sentence.passage().secondHand()
        && !CONDITION.isIn(clause.link())
        && !PAST.isIn(clause.label())
        && frame().stream().noneMatch(words -> TENTATIVE.isIn(words) || PAST.isIn(words))
        && reading.after(index).noneMatch(later -> later.has(RETRACTION))
        && !sentence.has(RETRACTION);
  }

  /** Whether the clause settles a ban or a permission. */
  boolean allow(Rule rule, Clause clause) {
    if (!asserts(clause)
        || doubted(clause)
        || near(UNDECIDED)
        || (rule.is("ruled") && !isRuleBook())) {
      return false;
    }
    if (rule.key() == FactKey.NVIDIA_PERMITTED) {
      return !near(VENDOR_TERMS) && qualifiers(clause).allMatch(OPTIONAL_TERMS::isIn);
    }
    return qualifiers(clause).findAny().isEmpty()
        && !NARROWED.isIn(clause.words())
        && !NARROWED.isIn(sentence().aside())
        && !near(CARVE_OUT);
  }

  /** A hedge anywhere in the sentence counts, except inside a reason given for the rule. */
  private boolean doubted(Clause clause) {
    Words aside = sentence().aside();
    return DOUBT.isIn(aside)
        || SIDE.isIn(aside)
        || PAST.isIn(aside)
        || DOUBT.isIn(clause.words())
        || TENTATIVE.isIn(clause.label())
        || frame().stream().anyMatch(DOUBT::isIn)
        || clauses.stream()
            .filter(other -> !REASON.isIn(other.link()))
            .anyMatch(other -> DOUBT.isIn(other.link().plus(other.label()).plus(other.words())));
  }

  /** The conditions in the sentence, and what a later "but" adds to this clause. */
  private Stream<Words> qualifiers(Clause clause) {
    Stream<Words> inSentence =
        clauses.stream()
            .filter(
                other ->
                    CONDITION.isIn(other.link())
                        || (CONCESSION.isIn(other.link()) && !other.link().equals(clause.link())))
            .map(Clause::words);
    return Stream.concat(inSentence, Stream.of(sentence().aside()).filter(CONDITION::isIn));
  }

  /** "No dependencies" is a boast in a feature list, and a rule among rules. */
  private boolean isRuleBook() {
    return reading.fromUser()
        || near(EMPHASIS)
        || RULE_BOOK.isIn(reading.fileName())
        || frame().stream().anyMatch(RULE_BOOK::isIn);
  }

  private List<Words> frame() {
    return reading.frame(sentence().passage());
  }
}
