package warpeval.screen.policy;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import warpeval.protocol.facts.Fact;

/**
 * One document, read both ways.
 *
 * @param plain what it states plainly. If it does, nothing else in it touches a gate's subject
 * @param leads its passages, for when it does not decide
 * @param mentions the file names that stand in it
 */
record Reading(Place place, List<Fact> plain, List<Lead> leads, Set<String> mentions) {
  private static final Pattern FILE_NAME = Pattern.compile("(?<![\\w-])[\\w-]++\\.\\p{Alpha}++");

  static Reading of(Document document, Place place, SeamNames seams) {
    List<Section> sections = Outline.of(document);
    var retrieval = new Retrieval(place, seams);
    List<Fact> plain = new PlainStatements(place, seams).in(sections);
    List<Lead> leads = sections.stream().flatMap(each -> retrieval.in(each).stream()).toList();
    boolean mustShow = leads.isEmpty() && (place.isUsers() || !plain.isEmpty());
    return new Reading(
        place,
        plain,
        mustShow ? List.of(retrieval.opening(document)) : leads,
        FILE_NAME
            .matcher(document.text())
            .results()
            .map(name -> name.group().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet()));
  }

  /** What another document says of this one may take it back, unless the user gave it. */
  boolean isOpenToReading(List<Reading> all) {
    if (plain.isEmpty()) {
      return !leads.isEmpty();
    }
    String name = place.name().replaceFirst(".*/", "").toLowerCase(Locale.ROOT);
    return !place.isUsers() && all.stream().anyMatch(other -> other.mentions.contains(name));
  }
}
