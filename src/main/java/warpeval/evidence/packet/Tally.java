package warpeval.evidence.packet;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import warpeval.evidence.input.Input;

/** Counts and totals by name. */
public final class Tally {
  public static final int TOP = 10;

  private final Map<String, Entry> entries = new HashMap<>();
  private final Input input;

  /** How often something happened, and what it cost in all. */
  public record Entry(String name, long count, long total) {}

  public Tally(Input input) {
    this.input = input;
  }

  public void add(String name, long count, long total) {
    Entry before = entries.get(name);
    entries.put(
        name,
        before == null
            ? new Entry(input.keep(name), count, total)
            : new Entry(
                before.name,
                Math.addExact(before.count, count),
                Math.addExact(before.total, total)));
  }

  public Collection<Entry> entries() {
    return entries.values();
  }

  public static long sum(Collection<Entry> entries, ToLongFunction<Entry> part) {
    return entries.stream().mapToLong(part).reduce(0, Math::addExact);
  }

  /** The costliest, with ties by name. */
  public static List<Entry> top(Collection<Entry> entries) {
    return entries.stream()
        .sorted(Comparator.comparingLong(Entry::total).reversed().thenComparing(Entry::name))
        .limit(TOP)
        .toList();
  }
}
