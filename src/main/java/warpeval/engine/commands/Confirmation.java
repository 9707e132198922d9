package warpeval.engine.commands;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Values;
import warpeval.engine.session.Session;
import warpeval.io.UserError;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Passage;
import warpeval.protocol.gates.Gates;
import warpeval.protocol.target.Source;

/**
 * The user's word that passages bind.
 *
 * @param as how they bind, if not as they were shown
 * @param scopes the code that they cover, if not as they were shown
 */
public record Confirmation(
    List<Integer> numbers, @Nullable String as, @Nullable List<String> scopes) {
  public static Confirmation asShown(List<Integer> numbers) {
    return new Confirmation(numbers, null, null);
  }

  List<Fact> facts(Session session) {
    List<Passage> all = session.evaluation().facts().passages();
    // The later fact prevails, so the one on less code comes last.
    List<Fact> facts =
        numbers.stream()
            .flatMap(number -> facts(session, numbered(all, number)))
            .sorted(Comparator.comparingInt(fact -> fact.scope().length()))
            .toList();
    facts.forEach(one -> facts.forEach(other -> requireAgreement(one, other)));
    return facts;
  }

  private static Passage numbered(List<Passage> all, int number) {
    if (number < 1 || number > all.size()) {
      throw new UserError(
          "There is no passage %d. %s"
              .formatted(
                  number,
                  all.isEmpty()
                      ? "None was quoted; state a fact with `resume --fact KEY=VALUE`."
                      : "They are numbered 1 to " + all.size() + ", as `status --json` shows."));
    }
    return all.get(number - 1);
  }

  private Stream<Fact> facts(Session session, Passage passage) {
    if (as == null && passage.isUndirected()) {
      throw new UserError(
          "Say how passage %d binds, with --as and one of %s."
              .formatted(passage.number(), Bearing.words(", ")));
    }
    var source =
        new Source(
            passage.source().place(),
            session.placeholders().revealQuotation(passage.source().quote()));
    List<Fact> asserted =
        as == null
            ? passage.facts()
            : Values.bearing(as).facts(source, Fact.Standing.CONFIRMED, Fact.Rank.USER, "");
    return requireNonNullElse(scopes, List.of(passage.scope())).stream()
        .map(Values::scope)
        .flatMap(
            scope ->
                asserted.stream()
                    .map(
                        fact ->
                            new Fact(
                                fact.key(),
                                fact.value(),
                                source,
                                Fact.Standing.CONFIRMED,
                                Fact.Rank.USER,
                                scope,
                                passage.number())));
  }

  private static void requireAgreement(Fact one, Fact other) {
    boolean opposed =
        one.key() == other.key()
            ? !one.value().equals(other.value())
            : one.key() == FactKey.NVIDIA_PERMITTED
                && Gates.PROHIBITIONS.contains(other.key())
                && one.value().equals(Fact.YES)
                && other.value().equals(Fact.YES);
    if (opposed && one.scope().equals(other.scope())) {
      throw new UserError(
          "Passages %d and %d point opposite ways, so nothing was recorded. Bind the one that decides."
              .formatted(one.passage(), other.passage()));
    }
  }
}
