package warpeval.engine.contract;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.AuditRequest;
import warpeval.engine.messages.AuditRequest.Task;
import warpeval.engine.messages.NamedFunction;
import warpeval.engine.messages.Terms;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Recorder;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Json;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipes;
import warpeval.verdict.Scores;

/**
 * Scores a seam's calls by one standard. The right answers and today's scores are worked out once.
 */
public record Scorer(
    Recorder recorder,
    Copies copies,
    Recipes recipes,
    Auditor auditor,
    Seam seam,
    Standard standard) {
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
      Route.@Nullable Patch route,
      Collection<String> traced,
      boolean withoutWarp) {}

  Scorer within(Tolerance other) {
    return new Scorer(recorder, copies, recipes, auditor, seam, standard.within(other));
  }

  /** The run of the oracle, or else of today's code, which later runs are compared with. */
  Scores reference() {
    return Disk.cached(
        Path.of(referenceFile() + ".json"),
        Scores.class,
        () -> {
          recorder.say("recording the right answers to real and made-up calls of " + seam.symbol());
          return ask(plain(), Task.RECORD, standard.oracle());
        });
  }

  /** Whether only the whole run can show what the seam does. */
  public boolean callsShowNothing() {
    return standard.binding() == null
        && (reference().traits().constant() || today().outputsOnReal() == 0);
  }

  public Scores today() {
    if (standard.reference() == Contract.Reference.RECIPE && !standard.trustsRecipe()) {
      return reference();
    }
    return Disk.cached(
        file("today", ".json"),
        Scores.class,
        () -> {
          recordAnswers();
          recorder.say("checking today's " + seam.symbol());
          return ask(plain(), standard.oracle() == null ? Task.SCORE_ITSELF : Task.SCORE, null);
        });
  }

  public Scores score(Run run) {
    recordAnswers();
    return ask(run, Task.SCORE, null);
  }

  /** A recipe that is trusted works its answers out as it goes. */
  private void recordAnswers() {
    if (!standard.trustsRecipe()) {
      reference();
    }
  }

  /** Empty if the process cannot get through the cases without Warp's kernels. */
  public Optional<Scores> scoreWithoutKernels(Run run) {
    return kernelSkip().cases(note -> skipping(run, note));
  }

  KernelSkip kernelSkip() {
    return new KernelSkip(Disk.folder(auditor.folder()).resolve("a-kernel-was-skipped"));
  }

  private Optional<Scores> skipping(Run run, @Nullable String note) {
    try {
      return Optional.of(
          auditor.askOnce(request(run, Task.SCORE_WITHOUT_KERNELS, null, note), run.variables()));
    } catch (Auditor.Unanswered crashed) {
      return Optional.empty();
    }
  }

  /** What shows that a route keeps the answers to earlier calls, if today's code does not. */
  public Optional<String> remembers(Run run) {
    // Calls that cannot be saved are timed within the workload, which repeats none for it.
    if (recorder.on(seam).capture().isEmpty()) {
      return Optional.empty();
    }
    return Optional.ofNullable(shortcut(run))
        .filter(
            sign ->
                !sign.equals(
                    shortcut(
                        new Run(
                            copies.unpatched(),
                            Map.of(),
                            run.cases(),
                            null,
                            run.traced(),
                            false))));
  }

  private @Nullable String shortcut(Run run) {
    return ask(run, Task.REPEAT, null).shortcut();
  }

  private Run plain() {
    return new Run(copies.unpatched(), Map.of(), Cases.WITH_EDGES, null, List.of(), false);
  }

  /** No author can know it before the evaluation exists, and a resumed one draws the same again. */
  long seed() {
    return Long.parseLong(Hashes.of(recorder.evaluation().start().id()).substring(0, 8), 16);
  }

  /** {@code standIn} is called in place of the seam. */
  Terms terms(@Nullable String standIn) {
    Binding binding = standard.binding();
    return new Terms(
        seed(),
        referenceFile(),
        standIn == null ? null : NamedFunction.of(standIn),
        binding == null
            ? null
            : new Terms.Bound(
                recipes.folderOf(binding.recipe()).toString(), binding.roles(), binding.options()),
        standard.trustsRecipe(),
        standard.closeness(),
        standard.loopState());
  }

  /** A place for what holds under this standard alone. */
  Path file(String stem, String suffix) {
    return auditor.folder().resolve(stem + "-" + Hashes.brief(Json.pretty(standard)) + suffix);
  }

  private Scores ask(Run run, Task task, @Nullable String standIn) {
    return auditor.ask(request(run, task, standIn, null), run.variables());
  }

  private AuditRequest request(
      Run run, Task task, @Nullable String standIn, @Nullable String skipNote) {
    Route.Patch route = run.route();
    return new AuditRequest(
        auditor.callsIn(run.copy()),
        terms(standIn),
        task,
        run.cases().words(),
        route == null ? null : new AuditRequest.Watched(route.routeFile(), route.entry()),
        run.traced(),
        run.withoutWarp(),
        skipNote,
        List.of());
  }

  private String referenceFile() {
    if (standard.binding() != null) {
      return file("rulings", "").toString();
    }
    return auditor
        .folder()
        .resolve("reference-" + Hashes.brief(standard.oracle() + " " + standard.loopState()))
        .toString();
  }
}
