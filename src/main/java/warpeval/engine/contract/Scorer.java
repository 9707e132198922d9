package warpeval.engine.contract;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.measure.python.PythonSide;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;
import warpeval.verdict.Scores;

/**
 * Runs a seam's cases on one variant. The reference's outcomes and today's scores are worked out
 * once, and kept for as long as the captures that they belong to.
 *
 * @param binding absent where outcomes are compared with those of a reference function
 * @param oracle that function, or null for today's code
 * @param trustsRecipe whether the user holds the recipe to be right where today's code differs
 * @param scaled whether the tolerance is the default, which also follows today's own rounding
 * @param loopState the seam's locals that are compared beside its result
 */
public record Scorer(
    Work work,
    Seam seam,
    @Nullable Binding binding,
    @Nullable String oracle,
    boolean trustsRecipe,
    Tolerance tolerance,
    boolean scaled,
    List<String> loopState) {
  private static final int LIVE_CALLS = 3;

  /** The process died before it had scored the cases. */
  public static final class Unanswered extends Lacking {
    private static final long serialVersionUID = 1L;

    Unanswered(String detail) {
      super(Gap.Artifact.MEASUREMENT, detail);
    }
  }

  /** The cases that one process runs. */
  public enum Cases {
    REAL,
    MADE_UP,
    ALL,
    /** Also other values of its numbers and flags. */
    WITH_SETTINGS,
    /** Also aliased arrays, odd indexes and NaN, which only a route with guards must survive. */
    WITH_EDGES;

    List<String> words() {
      return switch (this) {
        case REAL -> List.of("real");
        case MADE_UP -> List.of("made up");
        case ALL -> List.of("real", "made up");
        case WITH_SETTINGS -> List.of("real", "made up", "settings");
        case WITH_EDGES -> List.of("real", "made up", "edge");
      };
    }
  }

  /**
   * One run of the cases.
   *
   * @param route the patch of a recipe or of the compiler, whose route is watched
   * @param traced the files whose executed lines are noted
   */
  public record Run(
      Path copy,
      Map<String, String> variables,
      Cases cases,
      Solution.@Nullable Patch route,
      Collection<String> traced,
      boolean withoutWarp) {}

  public static Scorer under(Work work, Seam seam) {
    Contract contract = work.on(seam).contract().orElseThrow();
    return new Scorer(
        work,
        seam,
        contract.binding(),
        contract.reference() == Contract.Reference.NAMED ? contract.stated().oracle() : null,
        contract.binding() != null && contract.stated().trustsRecipe(),
        contract.tolerance(),
        contract.binding() == null && contract.stated().tolerance() == null,
        requireNonNullElse(contract.loopState(), List.of()));
  }

  Scorer with(Tolerance other) {
    return new Scorer(work, seam, binding, oracle, trustsRecipe, other, scaled, loopState);
  }

  /** The run of the oracle, or else of today's code, which later runs are compared with. */
  Scores reference() {
    return read(recorded());
  }

  private JsonNode recorded() {
    return kept(
        Path.of(referenceFile() + ".json"),
        () -> {
          work.say("recording the right answers to real and made-up calls of " + seam.symbol());
          return ask(plain(Cases.WITH_EDGES), "record", oracle);
        });
  }

  /** Whether only the whole run can show what the seam does. */
  public boolean callsShowNothing() {
    return binding == null
        && (reference().traits().constant() || read(today()).outputsOnReal() == 0);
  }

  public JsonNode today() {
    return kept(
        file("today", ".json"),
        () -> {
          if (binding != null && oracle == null && !trustsRecipe) {
            return recorded();
          }
          if (!trustsRecipe) {
            reference();
          }
          work.say("checking today's " + seam.symbol());
          return ask(plain(Cases.WITH_EDGES), oracle == null ? "score itself" : "score", null);
        });
  }

  public JsonNode score(Run run) {
    if (!trustsRecipe) {
      reference();
    }
    return ask(run, "score", null);
  }

  /** Empty if the process cannot get through the cases without Warp's kernels. */
  public Optional<Scores> scoreWithoutKernels(Run run) {
    return kernelSkip().cases(note -> skipping(run, note));
  }

  KernelSkip kernelSkip() {
    return new KernelSkip(Disk.folder(folder()).resolve("a-kernel-was-skipped"));
  }

  private Optional<Scores> skipping(Run run, @Nullable String note) {
    Map<String, @Nullable Object> request = request(run, "score without kernels", null);
    request.put("skip_note", note);
    try {
      return Optional.of(read(askOnce(run, request)));
    } catch (Unanswered crashed) {
      return Optional.empty();
    }
  }

  /** What shows that a variant keeps the answers to earlier calls, if today's code does not. */
  public Optional<String> remembers(Run run) {
    // Calls that cannot be saved are timed within the workload, which repeats none for it.
    if (work.on(seam).capture().isEmpty()) {
      return Optional.empty();
    }
    Optional<String> sign = shortcut(run);
    return sign.filter(
        found ->
            !sign.equals(
                shortcut(
                    new Run(
                        work.copies().baseline(),
                        Map.of(),
                        run.cases(),
                        null,
                        run.traced(),
                        false))));
  }

  private Optional<String> shortcut(Run run) {
    return Optional.ofNullable(read(ask(run, "repeat", null)).shortcut());
  }

  public static Scores read(JsonNode reply) {
    return Json.as(reply, Scores.class);
  }

  /** The tolerance as the Python side takes it. */
  public Map<String, Object> toleranceRequest() {
    return Map.of("rtol", tolerance.rtol(), "atol", tolerance.atol(), "scaled", scaled);
  }

  private Run plain(Cases cases) {
    return new Run(work.copies().baseline(), Map.of(), cases, null, List.of(), false);
  }

  /** No author can know it before the evaluation exists, and a resumed one draws the same again. */
  long seed() {
    return Long.parseLong(Hashes.of(work.evaluation().start().id()).substring(0, 8), 16);
  }

  /** What says that an outcome is right, as the Python side takes it. */
  Map<String, @Nullable Object> terms(Path copy, @Nullable String standIn) {
    Map<String, @Nullable Object> request = new HashMap<>();
    request.put("root", copy.toString());
    request.put("seed", seed());
    request.put("reference", referenceFile());
    request.put("oracle", standIn == null ? null : function(standIn));
    request.put("binding", binding == null ? null : bound(binding));
    request.put("trusts_recipe", trustsRecipe);
    request.put("tolerance", toleranceRequest());
    request.put("loop_state", loopState);
    return request;
  }

  /** A place for what holds under these terms alone. */
  Path file(String stem, String suffix) {
    String terms =
        Json.pretty(Arrays.asList(binding, oracle, trustsRecipe, tolerance, scaled, loopState));
    return folder().resolve(stem + "-" + Hashes.brief(terms) + suffix);
  }

  /** After a case that spoils the CUDA context, a new process starts over and does not run it. */
  private JsonNode ask(Run run, String task, @Nullable String standIn) {
    Map<String, @Nullable Object> request = request(run, task, standIn);
    List<JsonNode> spoiling = new ArrayList<>();
    request.put("spoiling", spoiling);
    JsonNode reply = askOnce(run, request);
    while (reply.has("spoilt_by")) {
      work.say("a case has spoilt the CUDA context, so a new process takes the others");
      spoiling.add(reply.get("spoilt_by"));
      reply = askOnce(run, request);
    }
    return reply;
  }

  private Map<String, @Nullable Object> request(Run run, String task, @Nullable String standIn) {
    Map<String, @Nullable Object> request = terms(run.copy(), standIn);
    request.put("task", task);
    request.put("cases", run.cases().words());
    Solution.Patch route = run.route();
    request.put(
        "route", route == null ? null : Map.of("path", route.routeFile(), "entry", route.entry()));
    request.put("traced", run.traced());
    request.put("without_warp", run.withoutWarp());
    return request;
  }

  private JsonNode askOnce(Run run, Map<String, @Nullable Object> request) {
    Optional<Capture> capture = work.on(seam).capture();
    if (capture.isEmpty()) {
      return insideTheWorkload(run, request);
    }
    request.putAll(work.copies().request(seam, run.copy(), capture.get().method()));
    try {
      return work.environment().python().ask("audit", request, run.copy(), run.variables());
    } catch (PythonSide.NoReply crashed) {
      throw new Unanswered(String.valueOf(crashed.getMessage()));
    }
  }

  private JsonNode insideTheWorkload(Run run, Map<String, @Nullable Object> request) {
    long calls = work.evaluation().census().orElseThrow().stage(seam).orElseThrow().calls();
    Path reply = Disk.folder(folder()).resolve("live.json");
    Disk.delete(reply);
    request.putAll(
        Map.of(
            "operation", "audit", "calls", Math.min(LIVE_CALLS, calls), "reply", reply.toString()));
    Schemas.require("operations/audit-request", Json.tree(request));
    Copies copies = work.copies();
    WorkloadRun visit =
        copies
            .workload(run.copy(), run.variables())
            .visiting("warp_eval.audit.live", request)
            .run(copies.workloadIn(run.copy()), Workload.Mode.VISIT, List.of(copies.site(seam)));
    if (!Files.exists(reply)) {
      throw new Unanswered(
          "the workload ended before its calls were checked, with " + visit.finished().failure());
    }
    return Schemas.require("operations/audit-reply", Disk.json(reply));
  }

  private Map<String, Object> bound(Binding to) {
    return Map.of(
        "recipe", work.recipeFolder(to.recipe()), "roles", to.roles(), "options", to.options());
  }

  static Map<String, String> function(String id) {
    List<String> parts = List.of(id.split("::", 2));
    return Map.of("path", parts.get(0), "symbol", parts.get(1));
  }

  private String referenceFile() {
    if (binding != null) {
      return file("rulings", "").toString();
    }
    return folder().resolve("reference-" + Hashes.brief(oracle + " " + loopState)).toString();
  }

  private Path folder() {
    return work.copies().captures().resolve("audit-" + Hashes.brief(seam.id()));
  }

  public static JsonNode kept(Path file, Supplier<JsonNode> make) {
    if (!Files.exists(file)) {
      Disk.write(file, Json.pretty(make.get()));
    }
    return Disk.json(file);
  }
}
