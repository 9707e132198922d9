package warpeval.engine.stages;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import warpeval.engine.contract.RecipeFitter;
import warpeval.engine.contract.SeamCompiler;
import warpeval.engine.work.Definitions;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Claim;
import warpeval.protocol.target.PatternMatch;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;
import warpeval.repo.Snapshot;

/** Stage 3: writes down why Warp might matter for a seam, and how that could turn out false. */
record Stage3Hypotheses(
    Recorder recorder,
    Snapshot snapshot,
    Recipes recipes,
    RecipeFitter fitter,
    SeamCompiler seamCompiler,
    Seam seam) {
  private static final int MOST_SOURCE_LINES = 300;
  private static final String IDEA = "What Warp would do";

  void run() {
    if (recorder.on(seam).contractHolds(Contract.Stated.in(recorder.evaluation().settings()))) {
      return;
    }
    Optional<Recipe> recipe =
        fitter
            .fit(seam)
            .filter(binding -> binding.dispute().isEmpty())
            .map(binding -> recipes.named(binding.recipe()));
    boolean compiled = seamCompiler.lower().filter(Lowering::serves).isPresent();
    Settings settings = recorder.evaluation().settings();
    String objectives = settings.objectives().stream().map(Objective::word).collect(joining(", "));
    String thresholds =
        settings.requirements().isEmpty()
            ? "no threshold was set"
            : "it must meet "
                + settings.requirements().stream().map(Requirement::text).collect(joining(" and "));
    Claim idea =
        recipe
            .map(found -> found.title() + ", by " + found.warpRoute().title())
            .or(() -> compiled ? Optional.of(BackEnd.WARP.title()) : Optional.empty())
            .map(what -> Claim.hypothesis(IDEA, what + "; the objectives are " + objectives + "."))
            .orElse(
                Claim.unknown(
                    IDEA,
                    "neither a built-in recipe nor the compiler serves this seam, so that is for a"
                        + " patch's author to say; the objectives are "
                        + objectives
                        + "."));
    String risk =
        recipe
            .map(Recipe::risk)
            .or(() -> Optional.ofNullable(seam.match()).map(PatternMatch::disqualifier))
            .orElse(
                compiled
                    ? "the copies and launches may cost more than the kernels save"
                    : "the work may not be parallel");
    Claim refutation =
        Claim.hypothesis(
            "How that could fail",
            "%s; %s. The quickest refutation is a warm call, copies included, that is no faster than the fastest correct route without Warp."
                .formatted(risk, thresholds));
    recorder.record(
        new Event.Hypothesized(
            seam.id(),
            List.of(idea, refutation),
            Definitions.source(snapshot, seam).stream().limit(MOST_SOURCE_LINES).toList()));
  }
}
