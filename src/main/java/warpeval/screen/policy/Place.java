package warpeval.screen.policy;

import java.util.regex.Pattern;
import warpeval.protocol.facts.Fact;

/**
 * Where a document stands, which says how far its words bind.
 *
 * @param home the folder that it speaks for, or "" for everything
 */
record Place(String name, Fact.Rank rank, String home) {
  private static final Pattern CHARTER =
      Pattern.compile(
          "(?i)(?:^|[/_.-])(?:contribut|polic|governance|adr|decision|architecture|principle|rule"
              + "|constraint|compliance|security|platform|hardware|scope|deploy|ops|support|design)");
  private static final Pattern ASIDE =
      Pattern.compile(
          "(?i)(?:^|/)(?:example|tutorial|demo|blog|paper|notebook|bench|archive|install|setup"
              + "|getting.?started|user.?guide)");

  boolean isUsers() {
    return rank == Fact.Rank.USER;
  }

  /** Its path from the folder that it speaks for, without the extension. */
  String path() {
    return name.substring(home.isEmpty() ? 0 : home.length() + 1).replaceFirst("\\.\\w+$", "");
  }

  boolean isFrontPage() {
    return path().equalsIgnoreCase("readme");
  }

  int weight() {
    return (CHARTER.matcher(name).find() ? 2 : 0)
        + (path().contains("/") ? 0 : 2)
        - (ASIDE.matcher(name).find() ? 2 : 0);
  }
}
