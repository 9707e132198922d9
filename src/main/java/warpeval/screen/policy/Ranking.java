package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Orders passages so that the first few cover many documents and gates. */
final class Ranking {
  private static final int MOST = 20;

  private Ranking() {}

  /** The user's documents come first. */
  static List<Lead> best(List<Lead> leads) {
    List<Lead> best = new ArrayList<>();
    for (Place own : leads.stream().map(Lead::place).filter(Place::isUsers).distinct().toList()) {
      best.addAll(varied(leads.stream().filter(lead -> lead.place().equals(own)).toList()));
    }
    best.addAll(varied(leads.stream().filter(lead -> !lead.place().isUsers()).toList()));
    return best;
  }

  /** A passage loses a point for each chosen one of its document, and for each on its gate. */
  private static List<Lead> varied(List<Lead> leads) {
    List<Lead> chosen = new ArrayList<>();
    Set<String> quotes = new HashSet<>();
    while (chosen.size() < MOST) {
      Lead next =
          leads.stream()
              .filter(lead -> !quotes.contains(lead.source().quote()))
              .max(Comparator.comparingLong(lead -> lead.score() - repeats(lead, chosen)))
              .orElse(null);
      if (next == null) {
        break;
      }
      chosen.add(next);
      quotes.add(next.source().quote());
    }
    return chosen;
  }

  private static long repeats(Lead lead, List<Lead> chosen) {
    return chosen.stream().filter(other -> other.place().equals(lead.place())).count()
        + chosen.stream().filter(other -> other.bearing() == lead.bearing()).count();
  }
}
