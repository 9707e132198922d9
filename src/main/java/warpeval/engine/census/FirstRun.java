package warpeval.engine.census;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.engine.work.Definitions;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Pace;
import warpeval.engine.work.Recorder;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.screen.ScreenScope;
import warpeval.screen.Screener;
import warpeval.screen.Screening;
import warpeval.screen.policy.Document;
import warpeval.screen.policy.PolicyReader;

/** The run that wraps nothing, and the choice of what the later ones wrap. */
public record FirstRun(
    Recorder recorder, Snapshot snapshot, Passes passes, Supplier<List<Document>> context) {
  /** Each wrapper costs a little, and their ledger grows with the square of their number. */
  private static final int MOST_UNSAMPLED = 200;

  /** To capture, to time and to stub. */
  private static final int LATER_RUNS = 3;

  public Samples sample() {
    // A window has to count the calls of something before anything is chosen.
    recorder.record(new Event.Watched(ids(Stream.concat(selected(), fallback())), List.of()));
    WorkloadRun run = passes.pass(Workload.Mode.SAMPLE, List.of(), "profiling the workload");
    if (run.processes().isEmpty()) {
      throw new MissingEvidence(
          Gap.Artifact.ENTRY_POINT,
          "the workload ran, but no Python process in it could be observed. Start it with plain"
              + " `python`, without -I, -E or -S");
    }
    Map<String, IntFunction<Optional<Seam>>> files = new HashMap<>();
    Samples samples =
        Samples.of(
            run,
            frame ->
                files
                    .computeIfAbsent(frame.path(), path -> Definitions.in(snapshot, path))
                    .apply(frame.line()));
    sayWhatIsLeft(samples.seconds());
    return samples;
  }

  private void sayWhatIsLeft(double seconds) {
    double left = LATER_RUNS * seconds + Pace.afterTheProfile(seconds, 1, recorder.plan());
    recorder.say(
        "that run took %s, so the rest should take about %s for each seam, installs and a GPU aside"
            .formatted(
                Figures.time(seconds),
                left < 120 ? Figures.time(left) : Figures.count(Math.round(left / 60), "minute")));
  }

  /** Makes seams of the costly functions that the scope admits and stage 1 did not list. */
  public void findSeams(Samples samples) {
    Evaluation evaluation = recorder.evaluation();
    Set<String> known = Set.copyOf(ids(evaluation.screened().seams().stream()));
    List<String> unknown =
        ids(
            shortlist(samples).costly().stream()
                .filter(seam -> !known.contains(seam.id()) && admits(evaluation, seam.path())));
    if (unknown.isEmpty()) {
      return;
    }
    Screening found = Screener.screen(snapshot, new ScreenScope(unknown, List.of(), List.of()));
    List<Seam> all =
        Stream.concat(evaluation.screened().seams().stream(), found.seams().stream()).toList();
    Stream<Fact> policy =
        PolicyReader.read(snapshot, context.get(), all).facts().stream()
            .filter(fact -> fact.established() && !fact.scope().isEmpty())
            .filter(fact -> found.seams().stream().anyMatch(fact::covers));
    recorder.record(
        new Event.Watched(ids(evaluation.watched().stream()), found.seams()),
        new Event.FactsLearned(Stream.concat(found.facts().stream(), policy).toList()));
  }

  public static boolean admits(Evaluation evaluation, String path) {
    return evaluation
        .last(Event.Unnarrowed.class)
        .filter(
            open ->
                new ScreenScope(List.of(), open.include(), open.exclude()).admitted().test(path))
        .isPresent();
  }

  /** A few named seams are all wrapped, and so is every candidate if the samples choose none. */
  public void choose(Samples samples) {
    Evaluation evaluation = recorder.evaluation();
    Set<String> standing = Set.copyOf(ids(evaluation.candidates().stream()));
    Shortlist shortlist = shortlist(samples);
    List<Seam> chosen =
        shortlist.among(
            shortlist.costly().stream().filter(seam -> standing.contains(seam.id())).toList());
    boolean fewNamed =
        !evaluation.scope().orElseThrow().ownCode() && standing.size() <= Shortlist.MOST;
    Stream<Seam> others =
        fewNamed || chosen.isEmpty() || !shortlist.restsOnEnough()
            ? fallback()
            : fillingTheDevice(samples, chosen);
    List<Seam> all =
        Stream.of(selected(), chosen.stream(), others).flatMap(seams -> seams).toList();
    recorder.record(new Event.Watched(ids(wrappable(all).stream()), List.of()));
  }

  /** Samples miss a call that only queues work, however much device memory that takes. */
  private Stream<Seam> fillingTheDevice(Samples samples, List<Seam> chosen) {
    List<Seam> others = wrappable(fallback().filter(seam -> !chosen.contains(seam)).toList());
    if (!samples.onDevice()
        || others.isEmpty()
        || !recorder.evaluation().settings().objectives().contains(Objective.MEMORY)) {
      return Stream.empty();
    }

    WorkloadRun run =
        passes.pass(Workload.Mode.TIME, passes.sites(others), "weighing the candidates on the GPU");
    long peak =
        Optional.ofNullable(run.device()).map(WorkloadRun.OnDevice::allocatorBytes).orElse(0L);
    return others.stream()
        .filter(
            seam -> (double) run.tally(seam.id()).deviceRiseBytes() > Census.MAJOR * (double) peak)
        .limit(Shortlist.MOST);
  }

  private static List<Seam> wrappable(List<Seam> all) {
    return all.stream()
        .filter(seam -> all.stream().noneMatch(inner -> isLoopIn(inner, seam)))
        .toList();
  }

  /** Only one of the two can be wrapped, and the outer one plots or saves. */
  private static boolean isLoopIn(Seam inner, Seam outer) {
    return inner.path().equals(outer.path())
        && inner
            .symbol()
            .matches("(loop_over_|while_loop|for_loop).*_in_" + Pattern.quote(outer.symbol()));
  }

  private Shortlist shortlist(Samples samples) {
    return new Shortlist(samples, Set.copyOf(ids(hypotheses())));
  }

  private Stream<Seam> hypotheses() {
    List<Seam> found = recorder.evaluation().foundByProfile();
    return recorder.evaluation().candidates().stream()
        .filter(seam -> seam.match() != null || !found.contains(seam));
  }

  private Stream<Seam> fallback() {
    return hypotheses().limit(MOST_UNSAMPLED);
  }

  /** On another host, if at all. */
  private Stream<Seam> selected() {
    return recorder.evaluation().selected().stream().map(SeamState::seam);
  }

  private static List<String> ids(Stream<Seam> seams) {
    return seams.map(Seam::id).distinct().toList();
  }
}
