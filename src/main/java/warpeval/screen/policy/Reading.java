package warpeval.screen.policy;

import java.util.List;
import warpeval.protocol.facts.Fact;

/**
 * One document, read both ways.
 *
 * @param plain what it states plainly. If it does, nothing else in it touches a gate's subject
 * @param leads its passages, for when it does not decide
 */
record Reading(Place place, List<Fact> plain, List<Lead> leads) {
  static Reading of(Document document, Place place, SeamNames seams) {
    List<ProseSection> sections = Outline.of(document);
    var retrieval = new Retrieval(place, seams);
    List<Fact> plain = new PlainStatements(place, seams).in(sections);
    List<Lead> leads = sections.stream().flatMap(each -> retrieval.in(each).stream()).toList();
    boolean mustShow = leads.isEmpty() && (place.isUsers() || !plain.isEmpty());
    return new Reading(place, plain, mustShow ? List.of(retrieval.opening(document)) : leads);
  }

  boolean isOpenToReading() {
    return plain.isEmpty() && !leads.isEmpty();
  }
}
