package warpeval.protocol.facts;

import static java.util.Objects.requireNonNull;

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

  /** Each list is what one step brought. */
  public static Facts learned(List<List<Fact>> steps) {
    List<Fact> standing = new ArrayList<>();
    for (List<Fact> step : steps) {
      List<Fact> direct = step.stream().filter(Fact::direct).toList();
      standing.removeIf(earlier -> direct.stream().anyMatch(fact -> fact.corrects(earlier)));
      standing.addAll(step);
    }
    return new Facts(standing);
  }

  /** What the user has said in this evaluation, and not through a file. */
  public List<Fact> direct() {
    return all.stream().filter(Fact::direct).toList();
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
      if (!run.stream().allMatch(earlier -> earlier.saidWith(fact))) {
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

  /** What the user has asserted by binding passages. */
  public List<Fact> bound() {
    return all.stream().filter(fact -> fact.passage() != null).toList();
  }

  /** Those that the user has not bound. */
  public List<Passage> openPassages() {
    Set<Integer> bound =
        bound().stream().map(fact -> requireNonNull(fact.passage())).collect(Collectors.toSet());
    return passages().stream().filter(each -> !bound.contains(each.number())).toList();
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
