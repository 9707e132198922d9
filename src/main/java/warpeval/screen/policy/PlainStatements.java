package warpeval.screen.policy;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Source;

/**
 * What one document states beyond doubt. No list could hold all the ways to qualify a sentence, so
 * the rest of its document must be in the grammar too, but for sections on routine matters.
 */
final class PlainStatements {
  private static final Pattern NAME = Pattern.compile("(?:\\p{Alpha}[\\w-]*+ ?){1,3}");

  private final Place place;
  private final SeamNames seams;
  private final PlainGrammar grammar;

  PlainStatements(Place place, SeamNames seams) {
    this.place = place;
    this.seams = seams;
    grammar = new PlainGrammar(seams);
  }

  List<Fact> in(List<ProseSection> sections) {
    if (!place.isUsers() && !hasNeutralPath()) {
      return List.of();
    }
    Optional<ProseSection> title = title(sections);
    List<Fact> facts = new ArrayList<>();
    for (ProseSection section : sections) {
      if (section.outwards().anyMatch(outer -> grammar.isRoutine(outer.heading()))) {
        if (raisesDoubt(section)) {
          return List.of();
        }
        continue;
      }
      boolean isTitle = title.equals(Optional.of(section));
      List<Fact> stated = stated(section);
      boolean bodyIsKnown =
          !stated.isEmpty() || section.blocks().isEmpty() || (isTitle && isTagline(section));
      if (!bodyIsKnown || !(isTitle || grammar.isNeutral(section.heading()))) {
        return List.of();
      }
      facts.addAll(stated);
    }
    return facts;
  }

  /** Any other folder may hold one part of the product, and any other README is about its own. */
  private boolean hasNeutralPath() {
    String path = place.path().replaceFirst("^(?:docs?|\\.github)/", "");
    return grammar.isNeutral(path) && (place.isFrontPage() || !path.matches("(?i).*readme.*"));
  }

  /** A front page opens with the project's name and a line about it, which no grammar knows. */
  private Optional<ProseSection> title(List<ProseSection> sections) {
    List<ProseSection> top = sections.stream().filter(section -> section.depth() == 1).toList();
    return top.stream()
        .filter(first -> place.isFrontPage() && top.size() == 1 && first.equals(sections.get(1)))
        .filter(first -> NAME.matcher(first.heading()).matches() && !isDoubtful(first.heading()))
        .findFirst();
  }

  private static boolean isTagline(ProseSection title) {
    return title.blocks().size() == 1
        && title.blocks().get(0).pieces().size() == 1
        && !raisesDoubt(title);
  }

  /** Empty unless the section holds nothing but plain sentences. */
  private List<Fact> stated(ProseSection section) {
    String headings =
        section
            .outwards()
            .map(ProseSection::heading)
            .collect(joining("\n", place.path() + "\n", ""));
    List<Fact> facts = new ArrayList<>();
    String subject = headings;
    for (ProseBlock block : section.blocks()) {
      if (!block.prose() || block.pieces().isEmpty()) {
        return List.of();
      }
      for (ProseBlock.Piece sentence : block.pieces()) {
        List<PlainGrammar.Clause> clauses = grammar.clauses(sentence.text());
        if (clauses.isEmpty()) {
          return List.of();
        }
        subject = seams.namedIn(subject).isEmpty() ? sentence.text() : subject;
        for (PlainGrammar.Clause clause : clauses) {
          boolean ofSeam = Bearing.of(clause.key()).isAboutOneSeam();
          Set<String> named = seams.namedIn((ofSeam ? subject : headings) + "\n" + sentence.text());
          boolean evident = !ofSeam || place.isUsers() || seams.isSingle();
          if (named.size() > 1 || (named.isEmpty() && !evident)) {
            return List.of();
          }
          facts.add(
              new Fact(
                  clause.key(),
                  clause.value(),
                  Source.at(place.name(), sentence.line(), sentence.text()),
                  Fact.Standing.STATED,
                  place.rank(),
                  named.stream().findFirst().orElse(place.home())));
        }
      }
    }
    // Beside a sentence on one seam, the next may mean that seam or everything.
    return facts.stream().map(Fact::scope).distinct().count() > 1 ? List.of() : facts;
  }

  private static boolean raisesDoubt(ProseSection section) {
    return Stream.concat(
            Stream.of(section.heading()), section.blocks().stream().map(ProseBlock::text))
        .anyMatch(PlainStatements::isDoubtful);
  }

  private static boolean isDoubtful(String text) {
    Cues cues = Cues.in(text);
    return cues.has(Cues.Group.DOUBT) || cues.inAnotherLanguage() || Relevance.of(cues).isOnTopic();
  }
}
