package warpeval.engine.commands;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Session;
import warpeval.io.Quoting;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Source;
import warpeval.repo.Snapshot;
import warpeval.screen.policy.Document;

/**
 * A fact that a model has worked out.
 *
 * @param citation a file's name and words from it, as the model gave them
 */
public record Proposal(Fact fact, String reason, @Nullable Source citation) {
  private static final String PROPOSED = "proposed by a model";
  private static final int MOST_QUOTED = 1000;
  private static final long MOST_BYTES = 32 << 20;

  Fact inferred() {
    return as(new Source(PROPOSED, reason), Fact.Standing.INFERRED);
  }

  /**
   * The model chose these words, so they stay out of the journal until the person confirms them.
   */
  Optional<Fact> cited(Session session) {
    return Optional.ofNullable(citation)
        .map(given -> checked(document(session, given.place()), given.quote()))
        .map(
            found ->
                as(
                    new Source(found.place(), Quoting.foreign(found.quote())),
                    Fact.Standing.UNCLEAR));
  }

  private Fact as(Source source, Fact.Standing standing) {
    return new Fact(fact.key(), fact.value(), source, standing, Fact.Rank.LOG, fact.scope());
  }

  private static Source checked(Document document, String quote) {
    if (quote.length() > MOST_QUOTED) {
      throw new UserError("Quote at most " + MOST_QUOTED + " characters. Nothing was recorded.");
    }
    return document
        .cite(quote)
        .orElseThrow(
            () ->
                new UserError(
                    "The quotation \"%s\" does not stand in %s as it was evaluated, so nothing was recorded. Copy one unbroken stretch of the file, with its markup."
                        .formatted(quote, document.name())));
  }

  private static Document document(Session session, String name) {
    return session.context().stream()
        .filter(given -> given.name().equals(name))
        .findFirst()
        .orElseGet(() -> inTarget(session, name));
  }

  private static Document inTarget(Session session, String path) {
    try (Snapshot target = session.reopenTarget()) {
      if (!target.paths().contains(path) || target.size(path) > MOST_BYTES) {
        throw new UserError(
            path
                + " is no document of the target and no context document, so nothing was recorded."
                + " Give its path from the target's root, without a line number.");
      }
      return new Document(path, TextFiles.decode(target.read(path)));
    }
  }
}
