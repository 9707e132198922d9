package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Works out which part of the target a statement is about. Empty means that it cannot tell. */
final class Scopes {
  private static final Phrase WHOLE = Grammar.phrase("whole-project");
  private static final Phrase PRODUCT = Grammar.phrase("product");
  private static final Phrase PRONOUN = Grammar.phrase("pronoun");
  private static final Phrase DEMONSTRATIVE = Grammar.phrase("demonstrative");
  private static final Phrase NORMATIVE = Grammar.phrase("normative");
  private static final Phrase PART = Grammar.phrase("part");
  private static final Phrase NAMED_PART = Grammar.phrase("named-part");
  private static final Phrase SIDE = Grammar.phrase("side-matter");
  private static final Phrase VERB = Grammar.phrase("finite-verb");
  private static final Phrase PLACE = Grammar.phrase("place-preposition");
  private static final Phrase NEUTRAL = Grammar.phrase("neutral-label");
  private static final Phrase LIMITING = Grammar.phrase("limiting-heading");
  private static final Phrase SPEAKER = Grammar.phrase("speaker");
  private static final Phrase SUBJECTLESS = Grammar.phrase("subjectless");
  private static final Phrase SERVICE = Grammar.phrase("service-name");
  private static final Phrase PROGRAM = Grammar.phrase("program-name");
  private static final Phrase ONLY_HERE = Grammar.phrase("only-here");

  private final Reading reading;
  private final Surroundings surroundings;

  Scopes(Reading reading, Surroundings surroundings) {
    this.reading = reading;
    this.surroundings = surroundings;
  }

  /** The narrowest naming wins: the clause's own, then its label's, then its headings'. */
  Optional<Set<String>> of(Words subject, Words place, Clause clause) {
    Words label = clause.label();
    var namings = new ArrayList<Optional<Set<String>>>();
    // "That rules out CUDA" is a ban after a rule, and a diagnosis after anything else.
    if (DEMONSTRATIVE.isAll(subject) && !NORMATIVE.isIn(surroundings.before())) {
      return Optional.empty();
    }
    namings.add(noun(withoutPreposition(place)));
    namings.add(PRONOUN.isAll(subject) ? antecedent() : noun(subject));
    namings.add(
        PLACE.opens(label) && !NEUTRAL.isAll(label)
            ? noun(withoutPreposition(label))
            : heading(label));
    if (subject.isEmpty() && SUBJECTLESS.opens(clause.words())) {
      Words implied = label.isEmpty() ? lastHeading() : label;
      namings.add(NEUTRAL.isAll(implied) ? whole() : noun(implied));
    }
    return Backdrop.speaksForProduct(reading, surroundings) ? narrowest(namings) : Optional.empty();
  }

  /** For a clause that was not parsed: a part named anywhere in it may be what it is about. */
  Optional<Set<String>> ofLoose(Words subject, Clause clause) {
    if (PRONOUN.opens(clause.words()) && antecedent().filter(Set::isEmpty).isEmpty()) {
      return Optional.empty();
    }
    boolean general =
        SPEAKER.isIn(subject.from(subject.list().lastIndexOf(",") + 1))
            || (reading.components().named(subject).isEmpty()
                && !PART.isIn(subject)
                && (WHOLE.opens(subject) || PRODUCT.opens(subject)));
    return of(general && !DEMONSTRATIVE.isAll(subject) ? Words.NONE : subject, Words.NONE, clause);
  }

  Optional<Set<String>> ofHeadings() {
    return narrowest(new ArrayList<>());
  }

  private Optional<Set<String>> narrowest(List<Optional<Set<String>>> namings) {
    List<Words> frame = reading.frame(surroundings.sentence().passage());
    for (int i = frame.size() - 1; i >= 0; i--) {
      namings.add(
          frame.get(i).list().equals(reading.title().list()) ? whole() : heading(frame.get(i)));
      // A title may name the product itself, but one of several headings names a part of it.
      if (SERVICE.isAll(frame.get(i)) && !(i == 0 && reading.hasOneTitle())) {
        namings.add(noun(frame.get(i)));
      }
    }
    if (namings.stream().anyMatch(Optional::isEmpty) || surroundings.near(ONLY_HERE)) {
      return Optional.empty();
    }
    return Optional.of(
        namings.stream()
            .flatMap(Optional::stream)
            .filter(scopes -> !scopes.isEmpty())
            .findFirst()
            .orElse(Set.of(reading.home())));
  }

  private Optional<Set<String>> noun(Words words) {
    if (words.isEmpty() || WHOLE.isAll(words) || isProjectName(words)) {
      return whole();
    }
    Set<String> named = reading.components().named(words);
    if (!named.isEmpty()) {
      return Optional.of(named);
    }
    return PRODUCT.isAll(words) && !SIDE.isIn(words) && !PART.isIn(words)
        ? whole()
        : Optional.empty();
  }

  /** Most headings and labels are topics, so only one that names a part narrows the scope. */
  private Optional<Set<String>> heading(Words words) {
    if (words.isEmpty() || (NEUTRAL.isAll(words) && !SIDE.isIn(words))) {
      return whole();
    }
    Set<String> named = reading.components().named(words);
    if (!named.isEmpty()) {
      return Optional.of(named);
    }
    return LIMITING.isIn(words) || PROGRAM.isAll(words) ? Optional.empty() : whole();
  }

  private Optional<Set<String>> antecedent() {
    Words earlier = surroundings.before();
    int verb = VERB.indexIn(earlier, 1);
    if (SIDE.isIn(earlier) || PART.isIn(earlier) || NAMED_PART.opens(earlier)) {
      return verb < 0 ? Optional.empty() : noun(earlier.slice(0, verb));
    }
    Set<String> named = reading.components().named(verb < 0 ? earlier : earlier.slice(0, verb));
    return Optional.of(named);
  }

  private boolean isProjectName(Words words) {
    Words name = words.get(0).equals("the") ? words.from(1) : words;
    return !name.isEmpty() && Collections.indexOfSubList(reading.title().list(), name.list()) == 0;
  }

  private Words lastHeading() {
    List<Words> frame = reading.frame(surroundings.sentence().passage());
    return frame.isEmpty() ? Words.NONE : frame.get(frame.size() - 1);
  }

  private static Words withoutPreposition(Words words) {
    return words.from(Math.max(0, PLACE.longestAt(words, 0)));
  }

  private static Optional<Set<String>> whole() {
    return Optional.of(Set.of());
  }
}
