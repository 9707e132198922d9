package warpeval.engine.routes;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.process.Finished;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamWork;
import warpeval.protocol.target.Seam;
import warpeval.repo.CopyChanges;
import warpeval.repo.Patches;

/** One seam's patches of one kind that come from outside: those at hand, and asking for more. */
public record OutsidePatches(Work work, Seam seam, boolean onWarp) implements RouteSource {
  @Override
  public List<Route> routes() {
    return work.on(seam).attempts(onWarp).stream()
        .map(row -> new Route(row, Optional::empty, () -> requireNonNull(row.patch()), null))
        .toList();
  }

  public int attemptsLeft() {
    return work.plan().number(Plan.Part.ATTEMPTS).orElseThrow()
        - work.on(seam).attempts(onWarp).size();
  }

  /** Has the --author command make one attempt. False if there is no command or no attempt left. */
  public boolean askAuthor() {
    new Skeleton(work.session(), seam, onWarp).write(work);
    Optional<String> command = work.plan().get(Plan.Part.AUTHOR).filter(any -> attemptsLeft() > 0);
    command.ifPresent(this::run);
    return command.isPresent();
  }

  public Lacking lacking() {
    List<Solution> attempts = work.on(seam).attempts(onWarp);
    String need =
        onWarp
            ? "it needs a Warp patch"
            : "it needs a baseline patch first, or Warp would be credited with a better algorithm's"
                + " gain";
    if (attempts.isEmpty()) {
      return new Lacking(
          Gap.Artifact.PATCH, "for %s, %s, so %s".formatted(seam.symbol(), whyUnserved(), need));
    }
    boolean limited = onWarp || work.plan().get(Plan.Part.AUTHOR).isPresent();
    return new Lacking(
        Gap.Artifact.PATCH,
        attempts.get(attempts.size() - 1).note()
            + "; "
            + need
            + (limited ? ". Attempts left: " + Math.max(0, attemptsLeft()) : ""));
  }

  private String whyUnserved() {
    SeamWork state = work.on(seam);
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

  private static String whyNoRecipe(SeamWork state) {
    if (state.dispute().isPresent()) {
      return "the recipe that fits is not known to be right";
    }
    if (state.fit().isEmpty()) {
      return "no built-in recipe reproduces its results";
    }
    return state.contract().orElseThrow().item("gradients").basis() == Contract.Basis.NOT_APPLICABLE
        ? "the nearest recipe disagrees with the oracle"
        : "no built-in recipe provides gradients";
  }

  private void run(String command) {
    var submissions = new Submissions(work.session(), work.snapshot(), seam, onWarp);
    Brief brief = Brief.of(work.session(), work.snapshot(), seam, onWarp);
    work.say(
        "asking the author for a %s patch, attempt %d".formatted(brief.kind(), brief.attempt()));
    Path copy = work.copies().fresh("_author", Map.of());
    var before = CopyChanges.from(work.snapshot(), copy);
    Path input = work.copies().scratch().resolve("brief.md");
    Disk.write(input, brief.text());
    Map<String, String> variables =
        Map.of(
            "WARP_EVAL_KIND", brief.kind(),
            "WARP_EVAL_ATTEMPT", String.valueOf(brief.attempt()),
            "WARP_EVAL_ENABLE", brief.enable());
    Finished finished =
        work.copies()
            .run("exec <" + Quoting.shell(input.toString()) + "\n" + command, copy, variables);
    if (!work.lab().setAside(finished).ok()) {
      // An author that could not start or sign in has made no attempt.
      throw new Lacking(
          Gap.Artifact.PATCH, "the --author command ended with " + finished.failure());
    }
    try {
      submissions.add(before.changes(), Solution.Author.COMMAND, null, null, null);
    } catch (Patches.Rejected refused) {
      work.say(submissions.recordRefusal(String.valueOf(refused.getMessage())));
    }
  }
}
