package warpeval.engine.commands;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Values;
import warpeval.engine.session.Session;
import warpeval.io.UserError;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Passage;
import warpeval.protocol.target.Source;

/**
 * The user's word that passages bind.
 *
 * @param as how they bind, if not as they were shown
 * @param scope the code that they cover, if not as they were shown
 */
public record Confirmation(List<Integer> numbers, @Nullable String as, @Nullable String scope) {
  public static Confirmation asShown(List<Integer> numbers) {
    return new Confirmation(numbers, null, null);
  }

  List<Fact> facts(Session session) {
    List<Passage> all = session.evaluation().facts().passages();
    return numbers.stream().flatMap(number -> facts(session, numbered(all, number))).toList();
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
    var source =
        new Source(
            passage.source().place(), session.placeholders().reveal(passage.source().quote()));
    String covered = Values.scope(requireNonNullElse(scope, passage.scope()));
    if (as != null) {
      return Values.bearing(as)
          .facts(source, Fact.Standing.CONFIRMED, Fact.Rank.USER, covered)
          .stream();
    }
    if (passage.isUndirected()) {
      throw new UserError(
          "Say how passage %d binds, with --as and one of %s."
              .formatted(passage.number(), Bearing.words(", ")));
    }
    return passage.facts().stream()
        .map(
            fact ->
                new Fact(
                    fact.key(),
                    fact.value(),
                    source,
                    Fact.Standing.CONFIRMED,
                    Fact.Rank.USER,
                    covered));
  }
}
