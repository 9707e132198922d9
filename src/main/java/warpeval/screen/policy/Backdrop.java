package warpeval.screen.policy;

import java.util.List;
import java.util.stream.Stream;

/**
 * Decides whether a statement is the project's word on its product. "GPUs are not allowed" does not
 * say by whom or where, so it takes both from its paragraph and its heading.
 */
final class Backdrop {
  private static final int SHORT_SUBJECT = 3;
  private static final Phrase DELIVERED = Grammar.phrase("delivered");
  private static final Phrase OTHER_VOICE = Grammar.phrase("other-voice");
  private static final Phrase NAMES_PRODUCT = Grammar.phrase("names-product");
  private static final Phrase OTHER_SUBJECT = Grammar.phrase("other-subject");
  private static final Phrase OWN_VOICE = Grammar.phrase("own-voice");
  private static final Phrase ABSOLUTE = Grammar.phrase("absolute");
  private static final Phrase GENERAL = Grammar.phrase("general-heading");
  private static final Phrase VERB = Grammar.phrase("finite-verb");

  private Backdrop() {}

  static boolean speaksForProduct(Reading reading, Surroundings surroundings) {
    Sentence sentence = surroundings.sentence();
    List<Words> earlier = surroundings.earlierInParagraph().map(Sentence::words).toList();
    List<Words> frame = reading.frame(sentence.passage());
    if (sentence.has(OTHER_VOICE)
        || Stream.concat(earlier.stream(), frame.stream()).anyMatch(OTHER_VOICE::isIn)) {
      return false;
    }
    if (sentence.has(NAMES_PRODUCT)) {
      return true;
    }
    if (earlier.stream()
        .filter(words -> !DELIVERED.isIn(words))
        .map(Backdrop::subject)
        .anyMatch(OTHER_SUBJECT::isIn)) {
      return false;
    }
    return sentence.has(OWN_VOICE)
        || surroundings.close(ABSOLUTE)
        || frame.isEmpty()
        || isGeneral(frame.get(frame.size() - 1), reading);
  }

  /** A heading that is not known to be general may name a part, an occasion or an audience. */
  private static boolean isGeneral(Words heading, Reading reading) {
    return heading.isEmpty()
        || GENERAL.isIn(heading)
        || Topic.hasPolicyMatter(Topic.of(heading.toString()))
        || heading.list().equals(reading.title().list())
        || !reading.components().named(heading).isEmpty();
  }

  private static Words subject(Words sentence) {
    int verb = VERB.indexIn(sentence, 1);
    return sentence.slice(0, verb < 0 ? Math.min(sentence.size(), SHORT_SUBJECT) : verb);
  }
}
