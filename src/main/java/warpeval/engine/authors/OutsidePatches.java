package warpeval.engine.authors;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import warpeval.engine.routes.RouteDraft;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;

/** One seam's patches of one kind that come from outside: those at hand, and asking for more. */
public record OutsidePatches(Recorder recorder, AuthorCommand author, Seam seam, boolean onWarp) {

  public List<RouteDraft> routes() {
    return recorder.on(seam).attempts(onWarp).stream()
        .map(row -> new RouteDraft(row, Optional::empty, () -> requireNonNull(row.patch()), null))
        .toList();
  }

  public int attemptsLeft() {
    return recorder.plan().number(Plan.Part.ATTEMPTS).orElseThrow()
        - recorder.on(seam).attempts(onWarp).size();
  }

  /** Has the --author command make one attempt. False if there is no command or no attempt left. */
  public boolean askAuthor() {
    author.writeSkeleton(onWarp);
    Optional<String> command = recorder.plan().get(Plan.Part.AUTHOR);
    if (command.isEmpty() || attemptsLeft() <= 0) {
      return false;
    }
    author.run(command.get(), onWarp);
    return true;
  }

  public MissingEvidence lacking() {
    List<Route> attempts = recorder.on(seam).attempts(onWarp);
    String need =
        onWarp
            ? "it needs a Warp patch"
            : "it needs a baseline patch first, or Warp would be credited with a better algorithm's"
                + " gain";
    if (attempts.isEmpty()) {
      return new MissingEvidence(
          Gap.Artifact.PATCH, "for %s, %s, so %s".formatted(seam.symbol(), whyUnserved(), need));
    }
    boolean limited = onWarp || recorder.plan().get(Plan.Part.AUTHOR).isPresent();
    return new MissingEvidence(
        Gap.Artifact.PATCH,
        attempts.get(attempts.size() - 1).note()
            + "; "
            + need
            + (limited ? ". Attempts left: " + Math.max(0, attemptsLeft()) : ""));
  }

  private String whyUnserved() {
    SeamState state = recorder.on(seam);
    if (state.capture().isEmpty()) {
      return "neither a recipe nor the compiler can be tried, since the calls of "
          + seam.location()
          + " do not replay ("
          + state.last(Event.Replayed.class).orElseThrow().problem()
          + ")";
    }
    return whyNoRecipe(state)
        + " and "
        + state
            .failedCompiledRoute()
            .map(route -> "the compiler's route " + route.note())
            .orElse("the compiler refuses it");
  }

  private static String whyNoRecipe(SeamState state) {
    if (state.dispute().isPresent()) {
      return "the recipe that fits is not known to be right";
    }
    if (state.fit().isEmpty()) {
      return "no built-in recipe reproduces its results";
    }
    return state.contract().orElseThrow().item(Promise.GRADIENTS).basis()
            == Contract.Basis.NOT_APPLICABLE
        ? "the nearest recipe disagrees with the oracle"
        : "no built-in recipe provides gradients";
  }
}
