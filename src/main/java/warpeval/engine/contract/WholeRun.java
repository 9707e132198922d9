package warpeval.engine.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.KeptRun;
import warpeval.engine.messages.RunsRequest;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.measured.Census;

/**
 * Compares whole runs with today's. One of those is plain. In the others the seam differs in all
 * that a sound patch may, so what changes in them is not held against one.
 */
public record WholeRun(
    Recorder recorder,
    Environment environment,
    Copies copies,
    UserCommands commands,
    Captures captures,
    Scorer scorer) {
  private static final int PLAIN = 0;
  private static final int VARIED = 1;
  private static final int SLOWED = 2;
  private static final int LAST = 3;
  private static final String ENDING = "ending.json";

  /**
   * How a patched run fared.
   *
   * @param calls how many of its calls were put to the oracle
   */
  public record Verdict(int calls, List<String> wrongCalls, List<String> departures) {
    public Optional<String> failure() {
      return Stream.concat(wrongCalls.stream(), departures.stream()).findFirst();
    }
  }

  /** How far a run is varied. Some programs check their own results, or watch the time. */
  private enum Force {
    FULL,
    LAST_BITS,
    LAST_BITS_ON_TRUE_CLOCKS,
    NONE
  }

  private record Ending(boolean ok, boolean ordered) {}

  public RunCoverage coverage() {
    if (lacksAReference()) {
      return RunCoverage.none("today's code is wrong on the workload's own inputs");
    }
    if (!today(PLAIN).ok() || !today(VARIED).ok()) {
      return RunCoverage.none("today's code failed when it was run again");
    }
    return Disk.cached(
            folder().resolve("coverage.json"),
            RunCoverage.class,
            () -> requireNonNull(ask(false, false).coverage()))
        .judgingAlone(scorer.callsShowNothing());
  }

  /** Whether the run shows it if the seam is never called. */
  boolean missesTheSeam() {
    Path kept = folder().resolve("absent.json");
    return Disk.cached(
        kept,
        Boolean.class,
        () -> {
          recorder.say("running it without " + scorer.seam().symbol());
          return departs(varied(patched(), PLAIN, Force.NONE, Set.of(), true));
        });
  }

  /** Runs a patched copy, for {@link #verdict} or {@link #departs}. The seam's site comes first. */
  public WorkloadRun patched(
      Path copy, Map<String, String> variables, List<Workload.Site> sites, boolean withoutKernels) {
    if (withoutKernels) {
      return withoutKernels(copy, variables, sites);
    }
    WorkloadRun run = witnessed(copy, variables, sites, false, null);
    if (run.finished().ok()) {
      boolean reached =
          run.launches() > 0 && sites.stream().allMatch(site -> run.tally(site.id()).calls() > 0);
      DeclinedCalls.in(patched().resolve("stderr")).weigh(reached, recorder::say);
    }
    return run;
  }

  private WorkloadRun withoutKernels(
      Path copy, Map<String, String> variables, List<Workload.Site> sites) {
    return scorer
        .kernelSkip()
        .wholeRun(
            note -> witnessed(copy, variables, sites, true, note),
            () -> patched(copy, variables, sites, false),
            run -> run.finished().ok());
  }

  private WorkloadRun witnessed(
      Path copy,
      Map<String, String> variables,
      List<Workload.Site> sites,
      boolean limited,
      @Nullable String skipNote) {
    return run(
        copy,
        variables,
        sites,
        new KeptRun.Witness(kept(copy, patched(), null), limited, skipNote),
        patched(),
        false);
  }

  public boolean departs(WorkloadRun run) {
    return !run.finished().ok() || !verdict(false).departures().isEmpty();
  }

  /** Before a difference counts, today's code gets two more runs to show one like it. */
  public Verdict verdict(Set<String> patchedFiles) {
    recorder.say("comparing that run, and calls from all over it, with today's");
    Verdict first = verdict(true);
    Verdict latest = first;
    for (int variation = SLOWED; variation <= LAST; variation++) {
      if (!first.wrongCalls().isEmpty() || latest.departures().isEmpty()) {
        break;
      }
      if (variation == SLOWED) {
        // A date that has changed since the plain run has then changed in this one too.
        Disk.delete(folder(SLOWED));
      }
      today(variation, patchedFiles);
      latest = verdict(false);
    }
    return new Verdict(first.calls(), first.wrongCalls(), latest.departures());
  }

  private Verdict verdict(boolean spread) {
    RunsRequest.Reply reply = ask(true, spread);
    return new Verdict(reply.calls(), reply.wrongCalls(), reply.departures());
  }

  private RunsRequest.Reply ask(boolean patched, boolean spread) {
    boolean comparable = !lacksAReference() && today(PLAIN).ok() && today(VARIED).ok();
    List<String> today =
        IntStream.rangeClosed(PLAIN, LAST)
            .filter(each -> comparable && Files.exists(folder(each).resolve(ENDING)))
            .filter(each -> today(each).ok())
            .mapToObj(each -> folder(each).toString())
            .toList();
    Path copy = spread ? copies.unpatched() : environment.scratch();
    var request =
        new RunsRequest(
            kept(copy, patched(), scorer.standard().oracle()),
            today,
            patched ? patched().toString() : null,
            spread,
            !comparable || today(PLAIN).ordered(),
            !scorer.today().traits().sensitive().isEmpty());
    return environment.python().ask(request, copy, Map.of());
  }

  private Ending today(int variation) {
    return today(variation, Set.of());
  }

  private Ending today(int variation, Set<String> shifted) {
    Path folder = folder(variation);
    return Disk.cached(
        folder.resolve(ENDING),
        Ending.class,
        () -> {
          recorder.say(
              variation == PLAIN
                  ? "keeping what today's run prints and writes"
                  : "running it again, to see what varies anyway");
          Iterator<Force> forces =
              (variation == PLAIN ? List.of(Force.NONE) : List.of(Force.values())).iterator();
          WorkloadRun run;
          do {
            run = varied(folder, variation, forces.next(), shifted, false);
          } while (!run.finished().ok() && forces.hasNext());
          return new Ending(run.finished().ok(), run.callsInTurn(scorer.seam().id()));
        });
  }

  /** A patch moves lines, whose numbers a warning or a log may print. So do varied runs. */
  private WorkloadRun varied(
      Path folder, int variation, Force force, Set<String> shifted, boolean absent) {
    Workload.Site site = captures.site(scorer.seam());
    Path copy;
    if (variation == PLAIN) {
      copy = copies.unpatched();
    } else {
      Map<String, byte[]> changes = new TreeMap<>();
      Stream.concat(Stream.of(site.path()), shifted.stream())
          .filter(path -> path.endsWith(".py") && copies.snapshot().paths().contains(path))
          .forEach(path -> changes.put(path, oneLineLower(copies.snapshot().read(path))));
      copy = copies.fresh("_varied", changes);
      site =
          new Workload.Site(site.id(), site.path(), site.symbol(), site.line() + 1, site.store());
    }
    // An oracle may be far slower than today's code, so it stands in only where it must.
    var varying =
        new KeptRun.Variation(
            kept(
                copy, folder, scorer.today().wrongOnReal() > 0 ? scorer.standard().oracle() : null),
            force == Force.NONE ? PLAIN : variation,
            force != Force.FULL,
            absent);
    boolean racing = force == Force.FULL || force == Force.LAST_BITS;
    return run(copy, Map.of(), List.of(site), varying, folder, racing);
  }

  /** Below the opening comments, which may name the interpreter and the encoding. */
  private static byte[] oneLineLower(byte[] source) {
    return new String(source, ISO_8859_1)
        .replaceFirst("\\A(\357\273\277)?(#[^\\n]*\\n)*+", "$0\n")
        .getBytes(ISO_8859_1);
  }

  private WorkloadRun run(
      Path copy,
      Map<String, String> variables,
      List<Workload.Site> sites,
      Workload.StandIn standIn,
      Path folder,
      boolean racingClocks) {
    Disk.delete(folder);
    Workload workload =
        commands
            .workload(copy, variables)
            .visiting(standIn)
            .keeping(new Workload.Results(folder.toString(), scorer.seed(), racingClocks));
    return commands.runWorkload(workload, copy, Workload.Mode.VISIT, sites);
  }

  private KeptRun kept(Path copy, Path folder, @Nullable String oracle) {
    Census.Stage stage = recorder.callsOf(scorer.seam());
    return new KeptRun(
        scorer.auditor().callsIn(copy),
        scorer.terms(oracle),
        folder.toString(),
        scorer.standard().binding() != null,
        stage.calls(),
        stage.perCall().seconds());
  }

  /** A recipe's reference scores results, and cannot stand in for the seam. */
  private boolean lacksAReference() {
    return scorer.standard().trustsRecipe() && scorer.today().wrongOnReal() > 0;
  }

  private Path patched() {
    return folder().resolve("patched");
  }

  private Path folder(int variation) {
    return folder().resolve("today-" + variation);
  }

  private Path folder() {
    return scorer.file("runs", "");
  }
}
