package warpeval.engine.stages;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.engine.census.CensusTaker;
import warpeval.engine.census.FirstRun;
import warpeval.engine.census.Samples;
import warpeval.engine.session.Session;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Paused;
import warpeval.engine.work.Recorder;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;

/** Stage 2: a sampled run chooses a few seams, the census times them, and the gates select. */
record Stage2Profile(
    Session session,
    Recorder recorder,
    Gaps gaps,
    DeviceProbe deviceProbe,
    FirstRun first,
    CensusTaker censusTaker,
    Supplier<NestedSeams> chainsOfCensus,
    Function<List<Census.Stage>, Selection> selections) {
  void run() {
    boolean profiled = recorder.evaluation().censusIsCurrent();
    gaps.attempt(Gaps.EVERY_SEAM, () -> select(census()));
    if (!profiled) {
      // A fault in the report shows with its first tables, and not after all the work.
      session.report().publish();
    }
  }

  private Census census() {
    if (!recorder.evaluation().censusIsCurrent()) {
      if (recorder.plan().get(Plan.Part.WORKLOAD).isPresent()) {
        deviceProbe.beforeProfiling();
      }

      Samples samples = first.sample();
      first.findSeams(samples);
      checkGates();
      first.choose(samples);
      recorder.record(new Event.Profiled(censusTaker.take(samples)));
    } else {
      censusTaker.restoreCaptures();
    }
    return recorder.census();
  }

  private void select(Census census) {
    askAboutHotStages(census);
    NestedSeams chains = chainsOfCensus.get();
    List<Census.Stage> chosen = chains.choose();
    Selection selection = selections.apply(chosen);
    for (Census.Stage stage : chosen) {
      if (isOpen(stage)) {
        gaps.attempt(stage.seam(), () -> selection.decide(stage));
      }
    }
    for (Census.Stage stage : census.stages()) {
      if (!chosen.contains(stage) && isOpen(stage)) {
        recorder.record(new Event.Removed(stage.seam(), chains.whyNot(stage, chosen)));
      }
    }
    settleUnseen(census);
  }

  private boolean isOpen(Census.Stage stage) {
    return recorder.on(recorder.evaluation().candidate(stage.seam())).removal().isEmpty();
  }

  private void checkGates() {
    Stage1Screen.settle(session);
    if (recorder.evaluation().authorization().isEmpty()) {
      throw new Paused();
    }
  }

  /** Only a stage that Gate F would leave standing is worth the user's time. */
  private void askAboutHotStages(Census census) {
    Evaluation evaluation = recorder.evaluation();
    Set<String> known =
        Stream.concat(
                evaluation.screened().seams().stream(),
                evaluation.all(Event.SeamsFound.class).stream()
                    .flatMap(found -> found.seams().stream()))
            .map(Seam::id)
            .collect(Collectors.toSet());
    List<Seam> hot =
        census.others().stream()
            .filter(
                spot ->
                    spot.inTarget()
                        && spot.line() > 0
                        && !FirstRun.admits(evaluation, spot.path())
                        && Math.max(spot.timeShare(), requireNonNullElse(spot.memoryShare(), 0.0))
                            >= Census.MAJOR)
            .map(Census.HotSpot::asSeam)
            .filter(seam -> !known.contains(seam.id()))
            .toList();
    if (!hot.isEmpty() && evaluation.selected().isEmpty()) {
      recorder.record(new Event.SeamsFound(hot));
      checkGates();
    }
  }

  private void settleUnseen(Census census) {
    List<Seam> unseen =
        recorder.evaluation().watched().stream()
            .filter(seam -> census.stage(seam).isEmpty() && recorder.on(seam).removal().isEmpty())
            .toList();
    if (census.stages().isEmpty() && census.unobserved().isEmpty() && !hasGatedTheCost(census)) {
      throw new MissingEvidence(
          Gap.Artifact.WORKLOAD,
          "the workload ran, but called none of the "
              + Figures.count(recorder.evaluation().candidates().size(), "seam")
              + " in scope");
    }
    for (Seam seam : unseen) {
      String blindSpot = census.unobserved().get(seam.id());
      if (blindSpot != null && recorder.evaluation().selected().isEmpty()) {
        gaps.add(
            Gap.Artifact.WORKLOAD,
            seam.id(),
            seam.symbol() + " could not be observed: " + blindSpot);
      } else {
        String name = blindSpot == null ? "not exercised" : "not observed";
        String fact = requireNonNullElse(blindSpot, "the workload never called it");
        recorder.record(
            new Event.Removed(
                seam.id(),
                new Removal(Removal.Kind.NOT_EXERCISED, name, 2, fact, "its cost is unknown")));
      }
    }
  }

  /** The profile may lead straight to a function that a gate of stage 1 removes. */
  private boolean hasGatedTheCost(Census census) {
    return recorder.evaluation().seams().stream()
        .filter(each -> each.screenedOut().filter(Removal::aborts).isPresent())
        .anyMatch(
            each ->
                census.others().stream()
                    .anyMatch(
                        spot ->
                            spot.timeShare() >= Census.MAJOR
                                && each.seam().id().equals(spot.asSeam().id())));
  }
}
