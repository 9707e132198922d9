package warpeval.screen.policy;

import java.util.regex.Pattern;

/**
 * A passage split into words.
 *
 * @param words without its parentheses
 * @param aside its parentheses, and the rest of its table row
 */
record Sentence(Passage passage, Words words, Words aside, int topics) {
  private static final Pattern PARENTHESIS = Pattern.compile("\\(([^()]*+)\\)");

  static Sentence of(Passage passage) {
    var aside = new StringBuilder(passage.aside());
    String main =
        PARENTHESIS
            .matcher(passage.text())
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
