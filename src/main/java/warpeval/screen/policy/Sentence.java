package warpeval.screen.policy;

import java.util.regex.Pattern;

/**
 * A passage split into words.
 *
 * @param words without its parentheses
 * @param aside its parentheses and insertions, and the rest of its table row
 */
record Sentence(Passage passage, Words words, Words aside, int topics) {
  private static final Pattern PARENTHESIS = Pattern.compile("\\(([^()]*+)\\)");

  private static final Pattern INSERTION =
      Pattern.compile(
          ", ((?:even|whether|including|however|or any) [^,;()]{1,60}+),(?="
              + " (?:is|are|must|may|shall|will|ha[sv]|can))");

  static Sentence of(Passage passage) {
    var aside = new StringBuilder(passage.aside());
    String main =
        PARENTHESIS
            .matcher(INSERTION.matcher(passage.text()).replaceAll(" ($1)"))
            .replaceAll(
                inner -> {
                  aside.append(" ; ").append(inner.group(1));
                  return " ";
                });
    return new Sentence(
        passage, Words.of(main), Words.of(aside.toString()), Topic.of(passage.text()));
  }

  boolean has(Phrase phrase) {
    return phrase.isIn(words) || phrase.isIn(aside);
  }
}
