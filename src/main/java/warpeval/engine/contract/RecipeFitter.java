package warpeval.engine.contract;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.BindRequest;
import warpeval.engine.messages.NamedFunction;
import warpeval.engine.messages.ReplayRequest;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;

/** Proves that a seam's captures replay, and tries every recipe on them. */
public record RecipeFitter(
    Recorder recorder,
    Environment environment,
    Copies copies,
    Captures captures,
    Recipes recipes,
    NamedOracle namedOracle) {
  private static final List<String> COPY_METHODS = List.of("pickle", "deepcopy", "copy");

  /** The binding, or else the nearest miss. */
  public Optional<Binding> fit(Seam seam) {
    Tolerance stated = recorder.evaluation().settings().tolerance();
    String oracle = oracleOf(seam);
    if (recorder
        .on(seam)
        .last(Event.Fitted.class)
        .filter(
            fitted ->
                Objects.equals(fitted.stated(), stated) && Objects.equals(fitted.oracle(), oracle))
        .filter(fitted -> fitted.binding() == null || fitted.binding().disputes() != null)
        .isEmpty()) {
      recorder.say("replaying " + seam.symbol() + " and trying the recipes on it");
      Path copy = copies.unpatched();
      if (recorder.on(seam).capture().isEmpty()) {
        recorder.record(replay(seam, copy));
      }
      Optional<Binding> best =
          recorder
              .on(seam)
              .capture()
              .filter(capture -> !capture.writesArguments())
              .flatMap(capture -> bind(seam, copy, capture, oracle));
      recorder.record(new Event.Fitted(seam.id(), best.orElse(null), stated, oracle));
    }
    return recorder.on(seam).fit();
  }

  /** Null where today's code says what is right. */
  private @Nullable String oracleOf(Seam seam) {
    var stated = Contract.Stated.in(recorder.evaluation().settings());
    try {
      return stated.trustsRecipe()
          ? stated.oracle()
          : namedOracle.of(seam, stated).filter(id -> !id.equals(seam.id())).orElse(null);
    } catch (MissingEvidence saidAtStageFour) {
      return null;
    }
  }

  private Event.Replayed replay(Seam seam, Path copy) {
    List<String> problems = new ArrayList<>();
    for (String method : COPY_METHODS) {
      try {
        ReplayRequest.Reply reply =
            environment
                .python()
                .ask(new ReplayRequest(captures.replayedIn(copy, seam, method)), copy, Map.of());
        if (reply.problem() == null) {
          return new Event.Replayed(seam.id(), reply.savedBy(method), "");
        }
        problems.add(reply.problem());
      } catch (PythonSide.NoReply crashed) {
        // A broken copy of a native object can end the process; the next method may do better.
        problems.add(String.valueOf(crashed.getMessage()));
      }
    }
    return new Event.Replayed(seam.id(), null, problems.get(0));
  }

  private Optional<Binding> bind(Seam seam, Path copy, Capture capture, @Nullable String oracle) {
    boolean trusted = Contract.Stated.RECIPE.equals(oracle);
    var request =
        new BindRequest(
            captures.replayedIn(copy, seam, capture.method()),
            recipes.all().stream().map(each -> recipes.folderOf(each.name()).toString()).toList(),
            recorder.evaluation().settings().tolerance(),
            trusted,
            oracle == null || trusted ? null : NamedFunction.of(oracle));
    BindRequest.Reply reply = environment.python().ask(request, copy, Map.of());
    for (String name : reply.cutShort()) {
      recorder.say(
          "time ran out while trying "
              + recipes.named(name).title()
              + ", so a fit may have been missed");
    }
    if (reply.fit() != null) {
      return Optional.of(reply.fit());
    }
    boolean wasNamed = !recorder.evaluation().foundByProfile().contains(seam);
    for (Recipe recipe : recipes.all()) {
      if (seam.match() == null ? wasNamed : recipe.patterns().contains(seam.match().pattern())) {
        recorder.say(
            "not " + recipe.title() + ": " + reply.reasons().getOrDefault(recipe.name(), ""));
      }
    }
    return Optional.empty();
  }
}
