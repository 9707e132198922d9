package warpeval.screen.policy;

import java.util.List;
import warpeval.io.Quoting;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Source;

/** A passage that may be shown, and how it ranks. */
record Lead(Place place, Source source, Bearing bearing, String scope, int score) {
  /** The user's document stays out of the journal, which a report shares, unless its words bind. */
  List<Fact> facts() {
    Source cited =
        place.isUsers() ? new Source(source.place(), Quoting.foreign(source.quote())) : source;
    return bearing.facts(cited, Fact.Standing.UNCLEAR, place.rank(), scope);
  }
}
