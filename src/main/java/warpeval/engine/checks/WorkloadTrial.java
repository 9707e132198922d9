package warpeval.engine.checks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.engine.contract.WholeRun;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.process.Finished;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Audit;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;
import warpeval.verdict.TestRun;

/** The checks on a patch that run the user's own commands: the workload, the check, the tests. */
public record WorkloadTrial(
    Recorder recorder,
    Copies copies,
    UserCommands commands,
    Captures captures,
    WholeRun whole,
    Seam seam,
    Route route) {
  private static final String ROUTE_SITE = "route";

  /** The failure of its whole run, if any, and how many of that run's calls were checked. */
  record Outcome(Optional<String> failure, int spreadCalls) {}

  Outcome run(Function<List<String>, Optional<String>> wrongDevice) {
    recorder.say("running the workload on " + route.name());

    Route.Patch patch = requireNonNull(route.patch());
    List<Workload.Site> sites = new ArrayList<>(counted().stream().map(captures::site).toList());
    boolean watched = !patch.routeFile().isEmpty();
    if (watched) {
      sites.add(new Workload.Site(ROUTE_SITE, patch.routeFile(), patch.entry(), 1, ""));
    }
    Path copy = copies.patchedWith(seam, route.name());
    Map<String, String> variables = copies.switchedTo(seam, route.name());
    WorkloadRun run = whole.patched(copy, variables, sites, false);
    Optional<String> failure =
        endingFailure(run, watched).or(() -> wrongDevice.apply(run.devices()));
    // A run that the window cut short has left nothing for the check to judge.
    if (failure.isEmpty() && !run.windowClosed()) {
      failure = commands.checkFailure(copy, variables).map(why -> "--check, with " + why);
    }
    if (failure.isPresent()) {
      return new Outcome(failure, 0);
    }
    WholeRun.Verdict verdict = whole.verdict(copies.changesOf(patch).files().keySet());
    return new Outcome(verdict.failure().map(why -> "the whole workload: " + why), verdict.calls());
  }

  /** For a seam whose calls show nothing: whether the run notices that no kernel runs. */
  boolean needsItsKernels() {
    return departs(
        copies.patchedWith(seam, route.name()), copies.switchedTo(seam, route.name()), true);
  }

  boolean departs(Path copy, Map<String, String> variables, boolean withoutKernels) {
    return whole.departs(
        whole.patched(copy, variables, List.of(captures.site(seam)), withoutKernels));
  }

  /** The seam, and those that it runs inside. */
  private List<Seam> counted() {
    Set<String> outer = recorder.callsOf(seam).within().keySet();
    return Stream.concat(
            Stream.of(seam),
            recorder.evaluation().candidates().stream()
                .filter(other -> !other.equals(seam) && outer.contains(other.id())))
        .toList();
  }

  private Optional<String> endingFailure(WorkloadRun run, boolean watched) {
    if (!run.finished().ok()) {
      return Optional.of("the whole workload, with " + run.finished().failure());
    }
    if (watched && run.tally(ROUTE_SITE).calls() == run.tally(ROUTE_SITE).declined()) {
      return Optional.of("the whole workload: the patch handed every call to the present code");
    }
    return counted().stream()
        .flatMap(other -> recorder.census().stage(other).stream())
        .filter(stage -> stage.steadyCalls() && run.tally(stage.seam()).calls() != stage.calls())
        .findFirst()
        .map(
            stage ->
                "the whole workload: %s was called %d times, not %d"
                    .formatted(stage.seam(), run.tally(stage.seam()).calls(), stage.calls()));
  }

  Audit.Tests tests() {
    Optional<String> command = recorder.plan().get(Plan.Part.TESTS);
    if (command.isEmpty()) {
      return new Audit.Tests(
          Audit.Verdict.NONE_RAN, "none ran, since no --tests command was given");
    }

    TestRun today =
        Disk.cached(
            captures.folder().resolve("tests-" + Hashes.brief(command.get()) + ".json"),
            TestRun.class,
            () -> run(command.get(), "today's code", copies.unpatched(), Map.of()));
    String name = route.name();
    return today
        .useless()
        .orElseGet(
            () ->
                run(
                        command.get(),
                        name,
                        copies.patchedWith(seam, name),
                        copies.switchedTo(seam, name))
                    .against(today));
  }

  private TestRun run(String command, String on, Path copy, Map<String, String> variables) {
    recorder.say("running the target's tests on " + on);
    Finished finished = commands.run(command, copy, variables);
    return TestRun.of(finished.ok(), Disk.text(finished.log()), finished.failure());
  }
}
