package warpeval.protocol.facts;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The facts about one seam that a gate may use. An inference cannot get in. */
public final class StatedFacts {
  private final List<Fact> inOrder;
  private final Map<FactKey, List<Fact>> byKey;

  public StatedFacts(List<Fact> aboutSeam) {
    inOrder = aboutSeam;
    byKey = aboutSeam.stream().filter(Fact::established).collect(Collectors.groupingBy(Fact::key));
  }

  /** The deciding fact. There is none when the highest rank disagrees with itself. */
  public Optional<Fact> settled(FactKey key) {
    return conflict(key).isEmpty() ? strongest(key).stream().findFirst() : Optional.empty();
  }

  public Optional<Fact> holds(FactKey key) {
    return settled(key).filter(fact -> fact.value().equals(Fact.YES));
  }

  /** The deciding facts, if every key holds. */
  public Optional<List<Fact>> allHold(FactKey... keys) {
    List<Fact> held = Stream.of(keys).flatMap(key -> holds(key).stream()).toList();
    return held.size() == keys.length ? Optional.of(held) : Optional.empty();
  }

  /** A firm word corrects whatever was said before. */
  public boolean prevails(Fact one, Fact other) {
    return one.outranks(other)
        || (one.firm() && inOrder.lastIndexOf(one) > inOrder.lastIndexOf(other));
  }

  public Optional<Double> number(FactKey key) {
    return settled(key).map(fact -> Double.valueOf(fact.value()));
  }

  public List<Fact> conflicts() {
    return byKey.keySet().stream().sorted().flatMap(key -> conflict(key).stream()).toList();
  }

  /** One fact for each value, when facts of equal rank disagree. */
  private List<Fact> conflict(FactKey key) {
    Map<String, Fact> byValue = new LinkedHashMap<>();
    strongest(key).forEach(fact -> byValue.putIfAbsent(fact.value(), fact));
    return byValue.size() > 1 && key.kind() != FactKey.Kind.TEXT
        ? List.copyOf(byValue.values())
        : List.of();
  }

  /** The user's latest direct word on a key corrects all before it. */
  private List<Fact> strongest(FactKey key) {
    List<Fact> about = byKey.getOrDefault(key, List.of());
    if (about.size() < 2) {
      return about;
    }
    List<Fact> direct = about.stream().filter(Fact::direct).toList();
    if (!direct.isEmpty()) {
      return List.of(direct.get(direct.size() - 1));
    }
    Optional<Fact> top = about.stream().max(Comparator.comparing(Fact::rank));
    return about.stream().filter(fact -> !top.orElseThrow().outranks(fact)).toList();
  }
}
