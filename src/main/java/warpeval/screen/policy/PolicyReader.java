package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Seam;
import warpeval.repo.SourceTree;

/** Finds what a project has plainly decided, and the passages that only a reader can judge. */
public final class PolicyReader {
  private PolicyReader() {}

  /** Context documents speak at rank USER, and those of the tree at rank REPOSITORY. */
  public static Policy read(SourceTree tree, List<Document> context, List<Seam> seams) {
    var names = new SeamNames(seams);
    var finder = new DocumentFinder(tree);
    List<Reading> readings = new ArrayList<>();
    for (Document given : context) {
      var place = new Place(given.name(), Fact.Rank.USER, "");
      readings.add(Reading.of(finder.startOf(given), place, names));
    }
    finder
        .documents(context)
        .forEach(
            own -> {
              var place = new Place(own.name(), Fact.Rank.REPOSITORY, names.homeOf(own.name()));
              readings.add(Reading.of(own, place, names));
            });

    List<Fact> decided = new ArrayList<>();
    List<Lead> leads = new ArrayList<>();
    for (Fact.Rank rank : List.of(Fact.Rank.USER, Fact.Rank.REPOSITORY)) {
      List<Reading> peers = readings.stream().filter(each -> each.place().rank() == rank).toList();
      List<Fact> plain = peers.stream().flatMap(each -> each.plain().stream()).toList();
      // A passage that was not understood may point the other way.
      if (leads.isEmpty()
          && !finder.cutShort()
          && peers.stream().noneMatch(Reading::isOpenToReading)
          && (rank == Fact.Rank.USER || !anyIsMentioned(peers, tree, context))
          && agree(Stream.concat(decided.stream(), plain.stream()))) {
        decided.addAll(onceEach(plain));
      } else {
        peers.forEach(each -> leads.addAll(each.leads()));
      }
    }
    Stream<Fact> quoted = Ranking.best(leads).stream().flatMap(lead -> lead.facts().stream());
    return new Policy(Stream.concat(decided.stream(), quoted).toList(), finder.unread());
  }

  /**
   * What is said of a plain document may take it back. Few targets have one, so only then are the
   * documents read again.
   */
  private static boolean anyIsMentioned(
      List<Reading> own, SourceTree tree, List<Document> context) {
    Set<String> plain =
        own.stream()
            .filter(each -> !each.plain().isEmpty())
            .map(each -> each.place().name().replaceFirst(".*/", "").toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    return !plain.isEmpty()
        && Stream.concat(context.stream(), new DocumentFinder(tree).documents(context))
            .anyMatch(document -> document.mentions().anyMatch(plain::contains));
  }

  private static boolean agree(Stream<Fact> facts) {
    List<Bearing> said = facts.map(fact -> Bearing.of(fact.key())).toList();
    return !said.contains(Bearing.PERMISSION) || said.stream().noneMatch(Bearing::forbids);
  }

  private static List<Fact> onceEach(List<Fact> facts) {
    Set<List<Object>> seen = new HashSet<>();
    return facts.stream()
        .filter(fact -> seen.add(List.of(fact.key(), fact.value(), fact.scope())))
        .toList();
  }
}
