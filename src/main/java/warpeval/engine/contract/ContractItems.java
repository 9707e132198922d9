package warpeval.engine.contract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Contract.Basis;
import warpeval.protocol.contract.Contract.Item;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;
import warpeval.verdict.Scores;

/** Puts a contract into words: each item is stated, observed, assumed or does not apply. */
public final class ContractItems {
  private static final Map<FactKey, Promise> PROMISE_OF_FACT =
      Map.of(
          FactKey.ORDER, Promise.ORDER,
          FactKey.GRADIENTS, Promise.GRADIENTS,
          FactKey.ERRORS, Promise.ERRORS,
          FactKey.OVERFLOW, Promise.OVERFLOW,
          FactKey.FALLBACK, Promise.FALLBACK,
          FactKey.MUTATION, Promise.MUTATION,
          FactKey.THREADS, Promise.THREADS,
          FactKey.LIFETIME, Promise.KEPT,
          FactKey.PROVENANCE, Promise.PROVENANCE,
          FactKey.SIZE, Promise.COST_DRIVER);

  private static final Contract.Limits LIMITS_OF_AUTHORS =
      new Contract.Limits(
          "A patch's precision is its author's choice, and is checked only near the captured"
              + " inputs, not at other scales or far from the origin",
          "any algorithm, layout or batching that no patch in this report tries",
          "any formulation but its author's, such as tiles, fusion, graph capture or data kept on"
              + " the device");

  private final Evaluation evaluation;
  private final SeamState state;
  private final Standard standard;
  private final Scores today;
  private final RunCoverage wholeRun;
  private final Scores.Traits traits;
  private final Optional<Binding> binding;
  private final Optional<Recipe> recipe;
  private final List<Item> items = new ArrayList<>();

  public ContractItems(
      Evaluation evaluation, Recipes recipes, Scorer scorer, RunCoverage wholeRun) {
    this.wholeRun = wholeRun;
    this.evaluation = evaluation;
    state = evaluation.of(scorer.seam());
    standard = scorer.standard();
    today = scorer.today();
    binding = Optional.ofNullable(standard.binding());
    recipe = binding.map(found -> recipes.named(found.recipe()));
    traits = binding.isPresent() ? today.traits() : scorer.reference().traits();
  }

  public List<Item> items() {
    items.clear();
    results();
    edges();
    sharing();
    lifetime();
    workload();
    StatedFacts facts = evaluation.facts().stated(state.seam());
    Stream.of(FactKey.values())
        .filter(FactKey::isOfTheContract)
        .flatMap(key -> facts.settled(key).stream())
        .filter(Fact::stated)
        .forEach(this::state);
    return List.copyOf(items);
  }

  public Contract.Limits limits() {
    return recipe
        .map(found -> new Contract.Limits(found.numerics(), found.unmeasured(), found.untried()))
        .or(() -> state.lowering().filter(Lowering::serves).map(ContractItems::limitsOf))
        .orElse(LIMITS_OF_AUTHORS);
  }

  private static Contract.Limits limitsOf(Lowering lowering) {
    return new Contract.Limits(
        "The compiler keeps today's dtypes, and may add a sum's terms in another order. Precision"
            + " is checked only near the captured inputs",
        "any better algorithm than today's, unless a patch in this report brings one",
        BackEnd.FORMULATIONS.stream()
            .filter(each -> !lowering.formulations().contains(each))
            .map(each -> " or " + each.technique())
            .collect(
                joining(
                    "",
                    "any formulation that no patch in this report tries, such as another algorithm",
                    "")));
  }

  private void results() {
    Tolerance tolerance = standard.tolerance();
    String closeness =
        tolerance.equals(new Tolerance(0, 0))
            ? "exactly"
            : "within "
                + tolerance.text()
                + (standard.scaled()
                    ? " of each value, the default for its dtype, and what the last bits of its"
                        + " inputs move it by; floats that hold whole numbers exactly"
                    : "");
    add(
        Promise.VALUES,
        evaluation.settings().tolerance() == null ? Basis.ASSUMED : Basis.STATED,
        wholeRun.alone()
            ? "what the whole run prints and writes, since a call returns no data and writes none"
                + " to its arguments"
            : recipe.map(Recipe::equality).orElseGet(this::judged) + ", " + closeness + loosened());
    add(Promise.WHOLE_RUN, Basis.OBSERVED, wholeRun());

    add(
        Promise.TYPES,
        Basis.OBSERVED,
        "%s; from %s; the data is on %s"
            .formatted(
                today.lastReal().layout().stream()
                    .filter(part -> !part.contains("._"))
                    .collect(joining(", ")),
                inputs(
                    traits.arrays().stream()
                        .filter(
                            input ->
                                traits.kept().stream()
                                    .noneMatch(kept -> input.name().startsWith(kept + ".")))),
                onDevice() ? String.join(" and ", traits.devices()) : "the host"));
    Object order = binding.map(found -> found.options().get("order")).orElse("");
    if (order.equals("none")) {
      add(Promise.ORDER, Basis.NOT_APPLICABLE, "the result has none to keep");
    } else {
      assume(
          Promise.ORDER,
          (standard.trustsRecipe()
                  ? recipe.orElseThrow().order()
                  : "the oracle's order, and its choice among ties, unless rounding decides that")
              + (order.equals("not kept") && standard.trustsRecipe()
                  ? ". Today's code gives another order, which --oracle says need not be kept"
                  : ""));
    }
    add(
        Promise.GRADIENTS,
        traits.gradients() ? Basis.OBSERVED : Basis.NOT_APPLICABLE,
        traits.gradients()
            ? "a captured tensor requires them, so the gradients of the result are compared too"
            : "no captured value carries a PyTorch gradient, so none is compared");
  }

  private String judged() {
    return standard.loopState().isEmpty()
        ? "the oracle's result and written state"
        : "the lowered part's own state (the locals %s) and the function's result and written state"
            .formatted(String.join(", ", standard.loopState()));
  }

  private String wholeRun() {
    List<String> left = wholeRun.notCompared();
    return "as today's in %s (%s, %s)%s"
        .formatted(
            String.join(", ", wholeRun.compared()),
            Figures.count(wholeRun.numbers(), "number"),
            Figures.count(wholeRun.files(), "file"),
            left.isEmpty() ? "" : "; not compared: " + String.join("; ", left));
  }

  private String loosened() {
    List<String> sensitive = today.traits().sensitive();
    return sensitive.isEmpty()
        ? ""
        : "; less tightly for %s, where today's code differs from itself after a change in the last bit of its inputs, in unset memory or in the time"
            .formatted(String.join(", ", sensitive));
  }

  private void edges() {
    assume(Promise.ERRORS, "a patch raises only where today's code does, and the same type");
    assume(
        Promise.OVERFLOW,
        recipe.map(Recipe::capacity).orElse("no result is cut off at a capacity"));
    assume(
        Promise.DEGENERATE,
        recipe
            .map(Recipe::degenerate)
            .orElse("as the oracle has it, wherever its answer is finite"));
    assume(
        Promise.FALLBACK,
        recipe.isPresent()
            ? "today's code serves a call with other types or dtypes, or with another value for"
                + " anything without a role that the seam reads"
            : "today's code serves any call that a patch does not support");
  }

  private void sharing() {
    add(
        Promise.MUTATION,
        Basis.OBSERVED,
        traits.written().isEmpty()
            ? "no write to the arguments or globals is part of the result, and a patch adds none"
            : "a call writes "
                + String.join(", ", traits.written())
                + "; a patch changes no other input");
    assume(
        Promise.OWNERSHIP,
        "a later call leaves earlier results alone, unless today's code does not");
    assume(
        Promise.THREADS,
        onDevice()
            ? "one caller at a time; a Warp patch orders its work with the default stream, and"
                + " today's code serves a call on any other"
            : "one caller at a time; a result is complete when it is returned");
  }

  private void lifetime() {
    assume(
        Promise.KEPT,
        recipe
            .map(Recipe::lifetime)
            .orElse(
                "a patch may keep any, but must notice an input that was changed in place"
                    + (traits.kept().isEmpty()
                        ? ""
                        : ". Only today's code is taken to read "
                            + String.join(", ", traits.kept())
                            + ", so a patch need not keep it up")));
    add(
        Promise.GRAPH_CAPTURE,
        onDevice() ? Basis.ASSUMED : Basis.NOT_APPLICABLE,
        onDevice()
            ? "today's code serves a call that PyTorch, CuPy or Warp captures in a CUDA graph"
            : "results return to the host on every call");
    assume(
        Promise.PROCESSES,
        "a Warp patch starts CUDA at its first call in each process; today's code serves the calls"
            + " of a process that was forked after CUDA had started");
    assume(Promise.TEARDOWN, "kept memory is freed when the process ends");
  }

  private void workload() {
    Optional<String> sizes = binding.map(Binding::sizeText).or(this::symbolicSizes);
    double spread =
        Math.max(
            state.capture().map(Capture::spread).orElse(0.0),
            standard.reference() == Contract.Reference.INCUMBENT ? today.maxErrorOnReal() : 0);
    boolean repeated = state.capture().isPresent() || standard.oracle() == null;
    add(
        Promise.SPREAD,
        repeated ? Basis.OBSERVED : Basis.ASSUMED,
        spread == 0 ? "none" : Figures.scientific(spread));
    add(
        Promise.PROVENANCE,
        Basis.OBSERVED,
        Figures.count(today.real().size(), "call")
            + " of the approved workload"
            + (state.capture().isPresent()
                ? ""
                : ", checked inside it since they cannot be saved"));
    add(
        Promise.COST_DRIVER,
        sizes.isPresent() ? Basis.OBSERVED : Basis.ASSUMED,
        sizes.orElseGet(this::guessedDriver));
    if (binding.isEmpty()) {
      add(
          Promise.FRESH_INPUTS,
          traits.varied().isEmpty() ? Basis.NOT_APPLICABLE : Basis.OBSERVED,
          traits.varied().isEmpty()
              ? "no change to the captured inputs changed the result, so stored answers would go"
                  + " unseen"
              : "made by a seeded change to " + String.join(", ", traits.varied()));
    }
    assume(Promise.KNOBS, "none may be tuned after a patch is written");
  }

  private Optional<String> symbolicSizes() {
    return state
        .lowering()
        .map(Lowering::axes)
        .filter(axes -> !axes.isEmpty())
        .map(
            axes ->
                axes.stream()
                    .map(axis -> axis.name() + " = " + axis.count())
                    .collect(joining(", ")));
  }

  private String guessedDriver() {
    return traits.arrays().isEmpty()
        ? "not known, since no argument holds an array"
        : "the size of " + inputs(drivers());
  }

  private Stream<Scores.Input> drivers() {
    return traits.arrays().stream()
        .filter(input -> traits.varied().isEmpty() || traits.varied().contains(input.name()))
        .limit(1);
  }

  private static String inputs(Stream<Scores.Input> arrays) {
    String text = arrays.map(Scores.Input::text).collect(joining(", "));
    return text.isEmpty() ? "arguments that hold no array" : text;
  }

  private boolean onDevice() {
    return traits.devices().stream()
        .anyMatch(device -> !device.toLowerCase(Locale.ROOT).contains("cpu"));
  }

  /** The user's words lead, and what the checks really hold a patch to follows. */
  private void state(Fact fact) {
    Promise promise = PROMISE_OF_FACT.get(fact.key());
    if (promise == null) {
      items.add(new Item("workload", fact.key().key(), Basis.STATED, fact.value()));
      return;
    }
    items.replaceAll(
        item ->
            promise.isOf(item)
                ? promise.item(Basis.STATED, fact.value() + " (as checked: " + item.text() + ")")
                : item);
  }

  private void assume(Promise promise, String text) {
    add(promise, Basis.ASSUMED, text);
  }

  private void add(Promise promise, Basis basis, String text) {
    items.add(promise.item(basis, text));
  }
}
