package warpeval.report;

import warpeval.protocol.Claim;
import warpeval.protocol.Gap;

/** A statement that says what kind of statement it is. */
final class Note {
  private Note() {}

  static Prose of(String topic, Claim.Label label, Prose text) {
    return Prose.of("{} {} {}", Prose.strong(topic + ":"), Prose.label(label), text);
  }

  static Prose observed(String topic, String pattern, Object... fillings) {
    return of(topic, Claim.Label.OBSERVED, Prose.of(pattern, fillings));
  }

  static Prose measured(String topic, String pattern, Object... fillings) {
    return of(topic, Claim.Label.MEASURED, Prose.of(pattern, fillings));
  }

  static Prose unknown(String topic, String pattern, Object... fillings) {
    return of(topic, Claim.Label.UNKNOWN, Prose.of(pattern, fillings));
  }

  static Prose gap(Gap gap, Prose scope) {
    return unknown(
        "Gap",
        "{} is missing{}: {}.",
        gap.artifact().words(),
        scope.within(" for {}"),
        gap.detail());
  }
}
