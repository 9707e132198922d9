package warpeval.protocol.gates;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Facts;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.target.Seam;

/**
 * Whether the facts settle the intent question for the standing seams.
 *
 * @param permission the statement that counts as the answer "optional", if one does
 * @param open statements that conflict, or that keep it open
 */
public record IntentQuestion(Optional<Fact> permission, List<Fact> open) {
  public static IntentQuestion of(Facts facts, List<Seam> seams) {
    Set<Fact> open = new LinkedHashSet<>();
    List<Optional<Fact>> permissions = new ArrayList<>();
    for (Seam seam : seams) {
      StatedFacts stated = facts.stated(seam);
      List<Fact> doubts = doubts(facts.about(seam), stated);
      Optional<Fact> permission = stated.holds(FactKey.NVIDIA_PERMITTED);
      boolean disputed =
          permission.isPresent()
              && doubts.stream()
                  .anyMatch(doubt -> disputes(doubt) && !stated.prevails(permission.get(), doubt));
      permissions.add(disputed ? Optional.empty() : permission);
      if (disputed) {
        open.add(permission.get());
      }
      doubts.stream()
          .filter(Fact::established)
          .filter(doubt -> disputed || permission.isEmpty() || !disputes(doubt))
          .forEach(open::add);
    }
    boolean settled = !permissions.isEmpty() && permissions.stream().allMatch(Optional::isPresent);
    return new IntentQuestion(settled ? permissions.get(0) : Optional.empty(), List.copyOf(open));
  }

  private static boolean disputes(Fact doubt) {
    return Gates.PROHIBITIONS.contains(doubt.key());
  }

  private static List<Fact> doubts(List<Fact> all, StatedFacts stated) {
    List<Fact> doubts = new ArrayList<>(stated.conflicts());
    Gates.PROHIBITIONS.forEach(key -> stated.holds(key).ifPresent(doubts::add));
    if (stated.settled(FactKey.FORBIDS_OPTIONAL_CUDA).isEmpty()
        && stated.holds(FactKey.NVIDIA_PERMITTED).isEmpty()) {
      stated.holds(FactKey.PORTABLE).ifPresent(doubts::add);
    }
    all.stream()
        .filter(fact -> fact.standing() == Fact.Standing.UNCLEAR)
        .filter(fact -> stated.settled(fact.key()).filter(word -> !fact.outranks(word)).isEmpty())
        .forEach(doubts::add);
    return doubts;
  }
}
