package warpeval.engine.contract;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.engine.work.Definitions;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.verdict.Definition;

/** The function that the user has named as a seam's oracle. */
public record NamedOracle(Recorder recorder, Snapshot snapshot) {
  /** With several seams, the one oracle is for those whose parameters it shares. */
  Optional<String> of(Seam seam, Contract.Stated stated) {
    String id = stated.oracle();
    if (id == null || stated.trustsRecipe()) {
      return Optional.empty();
    }
    Definition oracle =
        Definitions.named(snapshot, id)
            .orElseThrow(
                () ->
                    lacking("--oracle names " + id + ", and the pinned code has no such function"));
    List<Seam> open = recorder.evaluation().standing().stream().map(SeamState::seam).toList();
    List<Seam> itself = open.stream().filter(each -> each.id().equals(id)).toList();
    List<Seam> alike =
        open.stream()
            .filter(each -> Definitions.of(snapshot, each).parameters().equals(oracle.parameters()))
            .toList();
    List<Seam> served =
        Stream.of(itself, alike, open.size() == 1 ? open : List.<Seam>of())
            .filter(seams -> !seams.isEmpty())
            .findFirst()
            .orElseThrow(
                () ->
                    lacking(
                        id
                            + " must name its parameters as the seam that it is the oracle of"
                            + " does"));
    return served.contains(seam) ? Optional.of(id) : Optional.empty();
  }

  private static MissingEvidence lacking(String why) {
    return new MissingEvidence(Gap.Artifact.ORACLE, why);
  }
}
