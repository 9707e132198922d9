package warpeval.protocol.facts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import warpeval.protocol.target.Seam;

/** Every fact of an evaluation, in the order learned, and found by what it speaks of. */
public final class Facts {
  private final List<Fact> all;
  private final Map<String, List<Integer>> byScope;

  public Facts(List<Fact> all) {
    this.all = all;
    byScope =
        IntStream.range(0, all.size())
            .boxed()
            .collect(Collectors.groupingBy(at -> all.get(at).scope()));
  }

  public List<Fact> about(Seam seam) {
    return seam.scopes().stream()
        .flatMap(scope -> byScope.getOrDefault(scope, List.of()).stream())
        .sorted()
        .map(all::get)
        .toList();
  }

  public StatedFacts stated(Seam seam) {
    return new StatedFacts(about(seam));
  }

  /** Every passage that was ever quoted, in the order of their numbers. */
  public List<Passage> passages() {
    List<Passage> passages = new ArrayList<>();
    List<Fact> run = new ArrayList<>();
    for (Fact fact : all) {
      if (!run.isEmpty() && !run.get(0).saidWith(fact)) {
        run = new ArrayList<>();
      }
      if (fact.standing() == Fact.Standing.UNCLEAR) {
        if (run.isEmpty()) {
          passages.add(new Passage(passages.size() + 1, Collections.unmodifiableList(run)));
        }
        run.add(fact);
      }
    }
    return passages;
  }

  /** Those that the user has not bound. */
  public List<Passage> openPassages() {
    Set<String> bound =
        all.stream()
            .filter(fact -> fact.standing() == Fact.Standing.CONFIRMED)
            .map(fact -> fact.source().place())
            .collect(Collectors.toSet());
    return passages().stream().filter(each -> !bound.contains(each.source().place())).toList();
  }

  /** What a document or a bound passage says of a gate, whether or not that fires it. */
  public List<Fact> quotedOnGates() {
    return all.stream()
        .filter(fact -> fact.stated() && fact.rank() != Fact.Rank.LOG && !fact.typed())
        .filter(fact -> Bearing.of(fact.key()) != Bearing.NONE)
        .toList();
  }

  /** Anything, however unclear, that says a profile may not stand for production. */
  public Optional<Fact> doubtOnProfile(Seam seam) {
    boolean vouched =
        stated(seam)
            .holds(FactKey.REPRESENTATIVE)
            .filter(fact -> fact.rank() == Fact.Rank.USER)
            .isPresent();
    return about(seam).stream()
        .filter(
            fact ->
                !vouched && fact.key() == FactKey.REPRESENTATIVE && fact.value().equals(Fact.NO))
        .findFirst();
  }
}
