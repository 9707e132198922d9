package warpeval.protocol.facts;

import java.util.List;
import java.util.Optional;
import warpeval.protocol.target.Source;

/**
 * Words of a document that decide nothing until the user says that they bind.
 *
 * @param number never changes within an evaluation
 * @param facts what that would assert. They have one source, rank and scope
 */
public record Passage(int number, List<Fact> facts) {
  public Source source() {
    return facts.get(0).source();
  }

  public String scope() {
    return facts.get(0).scope();
  }

  /** Whether a coding agent cited it, and the search of stage 1 did not. */
  public boolean isProposed() {
    return facts.get(0).rank() == Fact.Rank.LOG;
  }

  public boolean isFromRepository() {
    return facts.get(0).rank() == Fact.Rank.REPOSITORY;
  }

  /** Whether the user must also say how it binds. */
  public boolean isUndirected() {
    List<FactKey> keys =
        facts.stream().filter(fact -> !fact.value().equals(Fact.NO)).map(Fact::key).toList();
    return keys.contains(FactKey.REMARK)
        || (keys.contains(FactKey.NVIDIA_PERMITTED)
            && keys.contains(FactKey.FORBIDS_OPTIONAL_CUDA));
  }

  public Optional<String> gate() {
    return facts.stream().flatMap(fact -> fact.key().gate().stream()).findFirst();
  }
}
