package warpeval.engine.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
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
import warpeval.engine.work.Copies;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.measured.Census;
import warpeval.verdict.Scores;

/**
 * Compares whole runs with today's. One of those is plain. In the others the seam differs in all
 * that a sound patch may, so what changes in them is not held against one.
 */
public record WholeRun(Scorer scorer) {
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
    JsonNode reply = Scorer.kept(folder().resolve("coverage.json"), () -> ask(false, false));
    return Json.as(reply.path("coverage"), RunCoverage.class)
        .judgingAlone(scorer.callsShowNothing());
  }

  /** Whether the run shows it if the seam is never called. */
  boolean missesTheSeam() {
    Path kept = folder().resolve("absent.json");
    return Scorer.kept(
            kept,
            () -> {
              work().say("running it without " + scorer.seam().symbol());
              return Json.tree(departs(varied(patched(), PLAIN, Force.NONE, Set.of(), true)));
            })
        .asBoolean();
  }

  /** Runs a patched copy, for {@link #verdict} or {@link #departs}. The seam's site comes first. */
  public WorkloadRun patched(
      Path copy, Map<String, String> variables, List<Workload.Site> sites, boolean withoutKernels) {
    if (withoutKernels) {
      return withoutKernels(copy, variables, sites);
    }
    WorkloadRun run = run(copy, variables, sites, "witness", request(copy, patched(), null), false);
    if (run.finished().ok()) {
      boolean reached =
          run.launches() > 0 && sites.stream().allMatch(site -> run.tally(site.id()).calls() > 0);
      HeldBack.in(patched().resolve("stderr")).weigh(reached, work()::say);
    }
    return run;
  }

  private WorkloadRun withoutKernels(
      Path copy, Map<String, String> variables, List<Workload.Site> sites) {
    return scorer
        .kernelSkip()
        .wholeRun(
            note -> {
              Map<String, @Nullable Object> request = request(copy, patched(), null);
              request.put("skip_note", note);
              return run(copy, variables, sites, "witness", request, false);
            },
            () -> patched(copy, variables, sites, false),
            run -> run.finished().ok());
  }

  public boolean departs(WorkloadRun run) {
    return !run.finished().ok() || !verdict(false).departures().isEmpty();
  }

  /** Before a difference counts, today's code gets two more runs to show one like it. */
  public Verdict verdict(Set<String> patchedFiles) {
    work().say("comparing that run, and calls from all over it, with today's");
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
    return Json.as(ask(true, spread), Verdict.class);
  }

  private JsonNode ask(boolean patched, boolean spread) {
    boolean comparable = !lacksAReference() && today(PLAIN).ok() && today(VARIED).ok();
    Path copy = spread ? copies().baseline() : copies().scratch();
    Map<String, @Nullable Object> request = request(copy, patched(), scorer.oracle());
    request.put(
        "today",
        IntStream.rangeClosed(PLAIN, LAST)
            .filter(each -> comparable && Files.exists(folder(each).resolve(ENDING)))
            .filter(each -> today(each).ok())
            .mapToObj(each -> folder(each).toString())
            .toList());
    request.put("patched", patched ? patched().toString() : null);
    request.put("spread", spread);
    request.put("ordered", !comparable || today(PLAIN).ordered());
    request.put("sensitive", !scores().traits().sensitive().isEmpty());
    return work().environment().python().ask("runs", request, copy, Map.of());
  }

  private Ending today(int variation) {
    return today(variation, Set.of());
  }

  private Ending today(int variation, Set<String> shifted) {
    Path folder = folder(variation);
    return Json.as(
        Scorer.kept(
            folder.resolve(ENDING),
            () -> {
              work()
                  .say(
                      variation == PLAIN
                          ? "keeping what today's run prints and writes"
                          : "running it again, to see what varies anyway");
              Iterator<Force> forces =
                  (variation == PLAIN ? List.of(Force.NONE) : List.of(Force.values())).iterator();
              WorkloadRun run;
              do {
                run = varied(folder, variation, forces.next(), shifted, false);
              } while (!run.finished().ok() && forces.hasNext());
              return Json.tree(
                  new Ending(run.finished().ok(), run.callsInTurn(scorer.seam().id())));
            }),
        Ending.class);
  }

  /** A patch moves lines, whose numbers a warning or a log may print. So do varied runs. */
  private WorkloadRun varied(
      Path folder, int variation, Force force, Set<String> shifted, boolean absent) {
    Workload.Site site = copies().site(scorer.seam());
    Path copy;
    if (variation == PLAIN) {
      copy = copies().baseline();
    } else {
      Map<String, byte[]> changes = new TreeMap<>();
      Stream.concat(Stream.of(site.path()), shifted.stream())
          .filter(path -> path.endsWith(".py") && work().snapshot().paths().contains(path))
          .forEach(path -> changes.put(path, oneLineLower(work().snapshot().read(path))));
      copy = copies().fresh("_varied", changes);
      site =
          new Workload.Site(site.id(), site.path(), site.symbol(), site.line() + 1, site.store());
    }
    // An oracle may be far slower than today's code, so it stands in only where it must.
    Map<String, @Nullable Object> request =
        request(copy, folder, scores().wrongOnReal() > 0 ? scorer.oracle() : null);
    request.put("variation", force == Force.NONE ? PLAIN : variation);
    request.put("gently", force != Force.FULL);
    request.put("absent", absent);
    boolean racing = force == Force.FULL || force == Force.LAST_BITS;
    return run(copy, Map.of(), List.of(site), "variation", request, racing);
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
      String standIn,
      Map<String, @Nullable Object> request,
      boolean racingClocks) {
    Path folder = Path.of(String.valueOf(request.get("folder")));
    Disk.delete(folder);
    WorkloadRun run =
        copies()
            .workload(copy, variables)
            .visiting("warp_eval.whole_run." + standIn, request)
            .keeping(new Workload.Results(folder.toString(), scorer.seed(), racingClocks))
            .run(copies().workloadIn(copy), Workload.Mode.VISIT, sites);
    work().targetWatch().requireUntouched();
    return run;
  }

  private Map<String, @Nullable Object> request(Path copy, Path folder, @Nullable String oracle) {
    Census.Stage stage =
        work().evaluation().census().orElseThrow().stage(scorer.seam()).orElseThrow();
    Map<String, @Nullable Object> request = scorer.terms(copy, oracle);
    request.put("folder", folder.toString());
    request.put("store", copies().store(scorer.seam()).toString());
    request.put("method", work().on(scorer.seam()).capture().map(Capture::method).orElse(null));
    request.put("keeps_results", scorer.binding() != null);
    request.put("calls", stage.calls());
    request.put("seconds_a_call", stage.perCall().seconds());
    return request;
  }

  /** A recipe's reference scores results, and cannot stand in for the seam. */
  private boolean lacksAReference() {
    return scorer.trustsRecipe() && scores().wrongOnReal() > 0;
  }

  private Scores scores() {
    return Scorer.read(scorer.today());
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

  private Copies copies() {
    return work().copies();
  }

  private Work work() {
    return scorer.work();
  }
}
