package warpeval.screen.policy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Facts;
import warpeval.protocol.facts.Passage;
import warpeval.protocol.target.Seam;
import warpeval.repo.MemoryTree;

/** Reads documents beside a small code base with one seam. */
final class Prose {
  static final Seam SEAM = new Seam("flock/steer.py", "nearest_mates", 3, null);

  private Prose() {}

  static List<Fact> read(String name, String text) {
    return read(Map.of(name, text), List.of(), List.of(SEAM));
  }

  static List<Fact> read(Map<String, String> documents, List<Document> context, List<Seam> seams) {
    var files = new HashMap<>(documents);
    files.put(SEAM.path(), "");
    return PolicyReader.read(new MemoryTree(files), context, seams).facts();
  }

  /** What is decided, as {@code key=value}. */
  static List<String> stated(List<Fact> facts) {
    return facts.stream()
        .filter(Fact::established)
        .map(fact -> fact.key().key() + "=" + fact.value())
        .toList();
  }

  static List<String> stated(String text) {
    return stated(read("README.md", text));
  }

  static List<Passage> passages(List<Fact> facts) {
    return new Facts(facts).passages();
  }

  static List<String> places(List<Fact> facts) {
    return passages(facts).stream().map(passage -> passage.source().place()).toList();
  }
}
