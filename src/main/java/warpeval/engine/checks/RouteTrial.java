package warpeval.engine.checks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.contract.Auditor;
import warpeval.engine.contract.Scorer;
import warpeval.engine.routes.Libraries;
import warpeval.engine.routes.RouteDraft;
import warpeval.engine.work.Builds;
import warpeval.engine.work.Copies;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.routes.Audit;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.protocol.target.Seam;
import warpeval.verdict.AuditJudge;
import warpeval.verdict.Scores;
import warpeval.verdict.SwitchProof;

/**
 * Puts one written patch, whoever wrote it, through the checks, and records how it fared. A route
 * that has a mutant is the tool's own throughout, so it is watched; of any other patch, the lines
 * that run must show that it serves.
 */
public final class RouteTrial {
  private static final String PERTURBED = "one value of each of its outputs is perturbed";

  private static final String ALL_CHANGED = "every value of each of its results is changed";

  private static final String LEFT_OUT = "its calls do nothing";

  private final Recorder recorder;
  private final Copies copies;
  private final Libraries libraries;
  private final DeviceProbe deviceProbe;
  private final WorkloadTrial workloadTrial;
  private final Seam seam;
  private final @Nullable Supplier<RouteDraft.Mutant> mutant;
  private final Route.Patch patch;
  private final Scorer scorer;
  private final boolean ownAlgorithm;
  private final Supplier<String> output;
  private Route route;

  /** Gives the trial of one of a seam's routes. */
  public interface Factory {
    RouteTrial of(RouteDraft draft, Route written);
  }

  /** {@code output} gives what the processes have printed since the trial was made. */
  public RouteTrial(
      Recorder recorder,
      Copies copies,
      Libraries libraries,
      DeviceProbe deviceProbe,
      Scorer scorer,
      WorkloadTrial workloadTrial,
      Supplier<String> output,
      RouteDraft draft,
      Route written) {
    this.recorder = recorder;
    this.copies = copies;
    this.libraries = libraries;
    this.deviceProbe = deviceProbe;
    this.scorer = scorer;
    this.workloadTrial = workloadTrial;
    this.output = output;
    seam = scorer.seam();
    mutant = draft.mutant();
    route = written;
    patch = requireNonNull(route.patch());

    ownAlgorithm = route.author() == Route.Author.RECIPE;
  }

  void prove() {
    recorder.record(new Event.SolutionSettled(seam.id(), outcome()));
  }

  /** Its row, passed or failed. */
  Route outcome() {
    Scores today = scorer.today();
    recorder.say("checking " + route.name() + " against the oracle");
    Optional<String> failure;
    try {
      failure =
          (mutant == null ? tracedFailure(today) : watchedFailure(today)).or(this::wholeFailure);
    } catch (Auditor.Unanswered | Builds.Failed crashed) {
      failure = Optional.of("its first use: " + crashed.getMessage());
    }
    if (failure.isPresent()) {
      fail(failure.get());
    } else if (mutant == null) {
      route = route.passed(scorer.callsShowNothing() ? LEFT_OUT : PERTURBED);
    } else {
      settleBy(mutant.get(), today);
    }
    return route;
  }

  private void fail(String check) {
    if (route.onWarp()) {
      deviceProbe.requireSoundHost(check + "\n" + output.get());
    }
    route = route.failedOn(check);
    recorder.say(route.note());
  }

  private Optional<String> watchedFailure(Scores today) {
    Scores scores = scorer.score(watched(copy(), switchedOn(), Scorer.Cases.WITH_EDGES));
    return judged(AuditJudge.ofWatched(today, ownAlgorithm), scores)
        .or(() -> wrongDevice(scores.devices()));
  }

  /** For a Warp patch on a host without a device: with its switch unset, it is today's code. */
  Optional<String> failureWhileOff() {
    Scores today = scorer.today();
    try {
      return SwitchProof.offFailure(today, switchedOff(copy(), List.of(), today));
    } catch (Auditor.Unanswered crashed) {
      return Optional.of(crashWhileOff(crashed, today));
    }
  }

  private Optional<String> tracedFailure(Scores today) {
    var changes = copies.changesOf(patch);

    libraries.provide(changes.imports());
    Set<String> traced = new TreeSet<>(changes.files().keySet());
    traced.add(seam.path());
    Path copy = copy();
    boolean outside = route.author().outside();
    var everyCase =
        new Scorer.Run(
            copy,
            switchedOn(),
            outside ? Scorer.Cases.WITH_SETTINGS : Scorer.Cases.ALL,
            null,
            traced,
            warpIsNew(today) && !route.onWarp());
    Scores on = scorer.score(everyCase);
    Scores off;
    try {
      off = switchedOff(copy, traced, today);
    } catch (Auditor.Unanswered crashed) {
      return Optional.of(crashWhileOff(crashed, today));
    }
    var proof = new SwitchProof(today, off, on, route.onWarp());
    Optional<String> failure =
        judged(AuditJudge.ofTraced(today, proof::served), on)
            .or(proof::failure)
            .or(() -> wrongDevice(on.devices()));
    if (outside) {
      route =
          libraries.noting(
              route, changes.imports().stream().filter(on.packages()::contains).toList());
      failure =
          failure
              .or(() -> libraries.added(changes.imports(), on.packages(), route.onWarp()))
              .or(
                  () ->
                      scorer
                          .remembers(everyCase)
                          .map(
                              sign ->
                                  "computing every call: "
                                      + sign
                                      + ", so a benchmark would time a look-up"))
              .or(() -> route.onWarp() ? idleKernels(everyCase, proof) : Optional.empty());
    }
    if (failure.isEmpty() && !on.mutantCaught() && !scorer.callsShowNothing()) {
      throw provesNothing(PERTURBED);
    }
    return failure;
  }

  private Optional<String> idleKernels(Scorer.Run everyCase, SwitchProof proof) {
    if (!scorer.callsShowNothing()) {
      return scorer.scoreWithoutKernels(everyCase).flatMap(proof::tokenKernels);
    }
    return workloadTrial.needsItsKernels()
        ? Optional.empty()
        : Optional.of(SwitchProof.idleKernels("the run gives the same when they are skipped"));
  }

  private Scores switchedOff(Path copy, Collection<String> traced, Scores today) {
    return scorer.score(
        new Scorer.Run(copy, Map.of(), Scorer.Cases.REAL, null, traced, warpMayBeAbsent(today)));
  }

  private String crashWhileOff(Auditor.Unanswered crashed, Scores today) {
    return "being off by default: with the switch unset"
        + (warpMayBeAbsent(today) ? " and Warp not installed, " : ", ")
        + crashed.getMessage();
  }

  private boolean warpIsNew(Scores today) {
    return !today.packages().contains("warp") && !libraries.allows("warp");
  }

  private boolean warpMayBeAbsent(Scores today) {
    return warpIsNew(today) && recorder.evaluation().intent().equals(Optional.of(Intent.OPTIONAL));
  }

  private Optional<String> judged(AuditJudge judge, Scores scores) {
    String file =
        recorder.saveReply(
            recorder.on(seam).fileStem() + "-" + route.name() + "-audit", "audit", scores);
    Audit audit = judge.judge(file, scores);
    boolean overruled = recorder.on(seam).contract().orElseThrow().overrulesToday();
    route = route.audited(overruled ? audit : audit.withoutCorrections());
    return audit.failures().stream().findFirst();
  }

  private Optional<String> wholeFailure() {

    WorkloadTrial.Outcome run = workloadTrial.run(this::wrongDevice);
    if (run.failure().isPresent()) {
      return run.failure();
    }
    Audit.Tests tests = workloadTrial.tests();
    route = route.audited(requireNonNull(route.audit()).with(tests, run.spreadCalls()));
    return tests.verdict() == Audit.Verdict.FAILED
        ? Optional.of("the target's tests: " + tests.text())
        : Optional.empty();
  }

  /** Checks that pass a broken patch say nothing about a sound one. */
  private void settleBy(RouteDraft.Mutant broken, Scores today) {
    recorder.say("checking that a broken " + route.name() + " fails");
    // Where today's code leaves some values open, a single wrong one may be among them.
    boolean everywhere = !ownAlgorithm && !today.traits().sensitive().isEmpty();
    String fault = everywhere ? ALL_CHANGED : broken.fault();
    Map<String, String> variables = new HashMap<>(switchedOn());
    if (everywhere) {
      variables.put("WARP_EVAL_SPOIL_ALL", "1");
    }
    if (isCaught(broken, variables, today)) {
      route = route.passed(fault);
    } else if (ownAlgorithm) {
      // A recipe's cases are made to catch its mutants, so only the tolerance can be at fault.
      throw provesNothing(fault);
    } else {
      fail("its mutant: the checks pass it even when " + fault);
    }
  }

  private boolean isCaught(RouteDraft.Mutant broken, Map<String, String> variables, Scores today) {
    Path copy = copies.fresh("mutant", broken.patch().files());
    if (scorer.callsShowNothing()) {
      return workloadTrial.departs(copy, variables, false);
    }
    AuditJudge judge = AuditJudge.ofWatched(today, ownAlgorithm);
    // A compiled route may decline every made-up input, and today's code is slow to answer those.
    return (ownAlgorithm
            ? Stream.of(Scorer.Cases.MADE_UP)
            : Stream.of(Scorer.Cases.REAL, Scorer.Cases.ALL))
        .map(cases -> scorer.score(watched(copy, variables, cases)))
        .anyMatch(scores -> judge.judge("", scores).regressed() > 0);
  }

  private MissingEvidence provesNothing(String fault) {
    return new MissingEvidence(
        Gap.Artifact.ORACLE,
        "the checks pass %s even when %s, so they prove nothing under this --tolerance"
            .formatted(route.name(), fault),
        Remedy.Option.TOLERANCE.remedy(),
        Remedy.Option.ORACLE.remedy());
  }

  private Optional<String> wrongDevice(List<String> launchedOn) {
    List<String> wanted = List.of(recorder.plan().device());
    Optional<String> followed =
        scorer.today().traits().otherGpuWithArrays(launchedOn, recorder.plan().device());
    if (followed.isPresent()) {
      throw new MissingEvidence(
          Gap.Artifact.CUDA_DEVICE,
          "the seam's arrays lie on %s, and %s was approved. `resume --device %1$s` measures there"
              .formatted(followed.get(), recorder.plan().device()));
    }
    if (route.onWarp() && !launchedOn.equals(wanted)) {
      return Optional.of(
          "its device: kernels were launched on " + launchedOn + ", not on " + wanted);
    }
    return Optional.empty();
  }

  private Scorer.Run watched(Path copy, Map<String, String> variables, Scorer.Cases cases) {
    return new Scorer.Run(copy, variables, cases, patch, List.of(), false);
  }

  private Path copy() {
    return copies.patchedWith(seam, route.name());
  }

  private Map<String, String> switchedOn() {
    return copies.switchedTo(seam, route.name());
  }
}
