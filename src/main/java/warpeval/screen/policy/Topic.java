package warpeval.screen.policy;

import java.util.List;
import java.util.Locale;

/** The cheap first test: text that holds none of these stems is never parsed. */
final class Topic {
  private static final List<String> STEMS =
      List.of(Grammar.data("topics.txt").strip().split("\\s+"));

  private Topic() {}

  static boolean anyIn(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String stem : STEMS) {
      if (lower.contains(stem)) {
        return true;
      }
    }
    return false;
  }
}
