package warpeval.screen.policy;

import java.util.regex.Pattern;

/** How closely a document is read. */
enum Genre {
  /** Where a project speaks of itself: every sentence on a topic is parsed, and may be quoted. */
  CHARTER,
  /**
   * A manual, which uses the same words for other ends: only sentences that take a stance count.
   */
  REFERENCE;

  private static final int SHORT_DOCUMENT = 2500;
  private static final Pattern SPEAKS_FOR_PROJECT =
      Pattern.compile(
          "(?i)^[^/]*$|\\.dist-info/|(?:^|[/_.-])(?:contributing|polic(?:y|ies)|governance|adrs?|decisions?"
              + "|architecture|principles|constraints|compliance|platforms|hardware|scope)(?:[/_.-]|$)");

  static Genre of(Document document) {
    return document.text().length() <= SHORT_DOCUMENT
            || SPEAKS_FOR_PROJECT.matcher(document.name()).find()
        ? CHARTER
        : REFERENCE;
  }

  boolean admits(String text) {
    int topics = Topic.of(text);
    return Topic.hasPolicyMatter(topics) && (this == CHARTER || Topic.STANCE.isAmong(topics));
  }

  /** Whether any paragraph is admitted, which is known without parsing the document. */
  boolean admitsPartOf(String text) {
    for (int from = 0, to; from < text.length(); from = to + 1) {
      to = text.indexOf("\n\n", from);
      to = to < 0 ? text.length() : to;
      if (admits(text.substring(from, to))) {
        return true;
      }
    }
    return false;
  }
}
