package warpeval.engine;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.Binding;
import warpeval.protocol.Capture;
import warpeval.protocol.Contract;
import warpeval.protocol.Contract.Basis;
import warpeval.protocol.Contract.Item;
import warpeval.protocol.Event;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Figures;
import warpeval.protocol.Gap;
import warpeval.protocol.Seam;
import warpeval.protocol.SeamWork;
import warpeval.protocol.StatedFacts;
import warpeval.protocol.Tolerance;
import warpeval.solutions.Recipe;

/** Stage 4: freezes what every implementation must do, before any of them exists. */
record Stage4Contract(Work work) {
  void run(Seam seam) {
    SeamWork state = work.on(seam);
    if (state.contract().isPresent()) {
      return;
    }
    StatedFacts facts = work.evaluation().facts().stated(seam);
    Binding binding =
        state.fit().orElseThrow(() -> new Work.Lacking(Gap.Artifact.PATCH, whyUnbound(state)));
    Recipe recipe = work.recipes().named(binding.recipe());
    if (!binding.exact()) {
      throw new Work.Lacking(Gap.Artifact.ORACLE, nearMiss(seam, binding, recipe));
    }
    facts
        .holds(FactKey.GRADIENTS)
        .filter(fact -> fact.standing() == Fact.Standing.STATED)
        .ifPresent(
            fact -> {
              throw new Work.Lacking(
                  Gap.Artifact.PATCH,
                  "gradients are required ("
                      + fact.source().cite()
                      + "), and no built-in recipe provides them");
            });
    Capture capture = state.capture().orElseThrow();
    // No tolerance can be tighter than today's code is with itself.
    var tolerance =
        new Tolerance(
            binding.tolerance().rtol(), Math.max(binding.tolerance().atol(), capture.spread()));
    var contract =
        new Contract(
            binding,
            recipe.oracle(),
            Contract.Reference.RECIPE,
            tolerance,
            Contract.Stated.in(work.evaluation().settings()),
            new Contract.Incumbent(
                "", binding.outputs(), binding.wrong(), binding.maxError(), List.of()),
            items(facts, recipe, binding, capture, tolerance),
            new Contract.Limits(recipe.numerics(), recipe.unmeasured(), recipe.untried()));
    work.record(
        new Event.ContractFrozen(
            seam.id(), contract, work.saveJson(work.fileStem(seam), "-contract.json", contract)));
    work.say(
        state.label() + " " + seam.symbol() + " is " + recipe.title() + "; its contract is frozen");
  }

  private static String whyUnbound(SeamWork state) {
    String reason =
        state
            .capture()
            .map(
                capture ->
                    capture.writesArguments()
                        ? "it changes its arguments or globals, and no built-in recipe does"
                        : "no built-in recipe reproduces its results ("
                            + capture.arguments()
                            + " → "
                            + capture.result()
                            + "); references/recipes.md says what they need")
            .orElseGet(
                () ->
                    "its captured calls do not replay ("
                        + state.last(Event.Replayed.class).orElseThrow().problem()
                        + ")");
    return "no patch could be written for " + state.seam().symbol() + ": " + reason;
  }

  private static String nearMiss(Seam seam, Binding binding, Recipe recipe) {
    String size =
        binding.maxError() > 0
            ? ", by up to "
                + Figures.scientific(binding.maxError())
                + " against "
                + binding.tolerance().text()
            : "";
    return "%s is nearly %s, but %d of %d outputs on the workload's own inputs disagree with %s%s. Either today's code has a defect there, or it computes something else"
        .formatted(
            seam.symbol(),
            recipe.title(),
            binding.wrong(),
            binding.outputs(),
            recipe.oracle(),
            size);
  }

  private static Item order(Recipe recipe, Binding binding) {
    if ("none".equals(binding.options().get("order"))) {
      return new Item(
          "results", "order and ties", Basis.NOT_APPLICABLE, "the result has none to keep");
    }
    boolean changed = "not kept".equals(binding.options().get("order"));
    return new Item(
        "results",
        "order and ties",
        Basis.ASSUMED,
        recipe.order()
            + (changed
                ? ". Today's code gives another order, and it is assumed that no caller depends on"
                    + " it"
                : ""));
  }

  private List<Item> items(
      StatedFacts facts, Recipe recipe, Binding binding, Capture capture, Tolerance tolerance) {
    Basis toleranceBasis =
        work.evaluation().settings().tolerance() == null ? Basis.ASSUMED : Basis.STATED;
    List<Item> items =
        new ArrayList<>(
            List.of(
                new Item(
                    "results",
                    "values",
                    toleranceBasis,
                    recipe.equality()
                        + ", "
                        + (tolerance.equals(new Tolerance(0, 0))
                            ? "exactly"
                            : "within " + tolerance.text())),
                new Item(
                    "results",
                    "dtype, shape and device",
                    Basis.OBSERVED,
                    capture.result() + " on the host, from " + capture.arguments()),
                order(recipe, binding),
                new Item(
                    "results",
                    "gradients",
                    Basis.NOT_APPLICABLE,
                    "the captured values are host arrays without gradients"),
                new Item(
                    "edges",
                    "errors",
                    Basis.ASSUMED,
                    "a patch raises only what today's code raises"),
                new Item("edges", "overflow", Basis.ASSUMED, recipe.capacity()),
                new Item("edges", "degenerate geometry", Basis.ASSUMED, recipe.degenerate()),
                new Item(
                    "edges",
                    "fallback",
                    Basis.ASSUMED,
                    "today's code serves a call with other types or dtypes, or with another value"
                        + " for a parameter, constant or plain attribute that the seam mentions"),
                new Item(
                    "sharing",
                    "mutation",
                    Basis.OBSERVED,
                    "no write was seen to the arguments, their attributes or the globals that the"
                        + " seam mentions"),
                new Item(
                    "sharing",
                    "ownership",
                    Basis.ASSUMED,
                    "the caller owns each result, and a later call does not touch it"),
                new Item(
                    "sharing",
                    "threads and streams",
                    Basis.ASSUMED,
                    "one caller at a time; a result is complete when it is returned"),
                new Item("lifetime", "kept structures", Basis.ASSUMED, recipe.lifetime()),
                new Item(
                    "lifetime",
                    "graph capture",
                    Basis.NOT_APPLICABLE,
                    "results return to the host on every call"),
                new Item(
                    "lifetime",
                    "teardown",
                    Basis.ASSUMED,
                    "kept memory is freed when the process ends"),
                new Item(
                    "workload",
                    "run-to-run spread",
                    Basis.OBSERVED,
                    Figures.scientific(capture.spread())),
                new Item("workload", "cost driver", Basis.OBSERVED, binding.sizeText()),
                new Item("workload", "knobs", Basis.ASSUMED, "none may be tuned")));
    for (FactKey key : FactKey.values()) {
      facts
          .settled(key)
          .filter(
              fact ->
                  fact.standing() == Fact.Standing.STATED && key.meaning().startsWith("contract"))
          .ifPresent(fact -> items.add(new Item("stated", key.key(), Basis.STATED, fact.value())));
    }
    return items;
  }
}
