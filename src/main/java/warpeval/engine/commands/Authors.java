package warpeval.engine.commands;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.engine.authors.Brief;
import warpeval.engine.authors.PatchIntake;
import warpeval.engine.checks.PatchCheck;
import warpeval.engine.session.Host;
import warpeval.engine.session.Session;
import warpeval.engine.session.Status;
import warpeval.engine.stages.Pipeline;
import warpeval.engine.stages.Stage5Baselines;
import warpeval.engine.stages.Wiring;
import warpeval.engine.work.MissingEvidence;
import warpeval.io.HostError;
import warpeval.io.Quoting;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.Scheduler;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipes;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.HandedDiff;
import warpeval.repo.patches.Patches;

/** The commands for an outside author: the brief, and checking and handing in a patch. */
public record Authors(Host host) {
  private static final Pattern IMPORTS_WARP =
      Pattern.compile("(?m)^\\+\\s*(import ([\\w. ]+,\\s*)*|from )warp\\b");

  /**
   * What is said of a patch as it is handed in.
   *
   * @param seam a label such as B1, a symbol or PATH::SYMBOL; needless if only one seam could be
   *     meant
   * @param kind {@code baseline} or {@code warp}; by default by whether the patch imports Warp
   * @param enable VAR=VALUE; by default what the brief names
   */
  public record HandIn(
      @Nullable String seam,
      @Nullable String kind,
      @Nullable String name,
      @Nullable String enable,
      @Nullable String build) {}

  /** A patch that may not be applied. */
  private static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String label;
    final boolean onWarp;

    Refused(String label, boolean onWarp, Patches.Rejected cause) {
      super(cause.getMessage(), cause);
      this.label = label;
      this.onWarp = onWarp;
    }
  }

  /** Runs nothing. Without a kind, it is for the patch that is due next. */
  public Brief brief(String id, @Nullable String seam, @Nullable String kind) {
    try (Session session = Session.of(host, host.state().byId(id));
        Snapshot snapshot = session.reopenTarget()) {
      SeamState state = open(session.evaluation(), seam);
      return Brief.of(
          session,
          snapshot,
          state.seam(),
          kind == null ? !state.owesOutsideBaseline() : isWarp(kind));
    }
  }

  /** Takes the patch as approved, and runs every check that this host allows. */
  public PatchCheck.Result check(String id, byte[] diff, HandIn handed) {
    try {
      return rehearse(id, diff, handed, PatchCheck::run);
    } catch (Refused refused) {
      return PatchCheck.result(
          id,
          refused.label,
          refused.onWarp,
          true,
          List.of(Quoting.oneLine(String.valueOf(refused.getMessage()))));
    }
  }

  /** Takes the patch as approved, and goes on with the evaluation. */
  public Status add(String id, byte[] diff, HandIn handed) {
    Optional<String> refusal;
    try {
      refusal = rehearse(id, diff, handed, PatchCheck::refusal);
    } catch (Refused refused) {
      refusal = Optional.of(String.valueOf(refused.getMessage()));
    }
    if (refusal.isPresent()) {
      throw new UserError(
          "The patch is refused, since "
              + Quoting.replaceForeign(refusal.get(), text -> text)
              + ".");
    }
    return new Engine(host)
        .change(
            id,
            session -> {
              try (Snapshot snapshot = session.reopenTarget()) {
                Seam seam = open(session.evaluation(), handed.seam()).seam();
                host.progress()
                    .accept(
                        "The patch is kept as "
                            + admit(session, snapshot, seam, diff, handed).name());
              }
              Pipeline.run(session);
            });
  }

  private <T> T rehearse(String id, byte[] diff, HandIn handed, Function<PatchCheck, T> checks) {
    try (Session session = Session.of(host, host.state().byId(id));
        Snapshot snapshot = session.rehearsing().reopenTarget()) {
      Seam seam = open(session.evaluation(), handed.seam()).seam();
      Route written = admit(session, snapshot, seam, diff, handed);
      HostProbes.requireShell();
      try (var wiring = new Wiring(session, snapshot)) {
        return checks.apply(wiring.patchCheck(seam, written));
      } catch (MissingEvidence | PythonSide.NoReply | Scheduler.JobLost stopped) {
        throw new HostError(
            "The patch could not be checked: "
                + Quoting.replaceForeign(String.valueOf(stopped.getMessage()), text -> text)
                + ".",
            stopped);
      }
    }
  }

  private Route admit(Session session, Snapshot snapshot, Seam seam, byte[] diff, HandIn handed) {
    String kind = handed.kind();
    boolean onWarp =
        kind == null ? IMPORTS_WARP.matcher(TextFiles.decode(diff)).find() : isWarp(kind);
    String name = checkedName(handed.name(), onWarp);
    requireSwitch(handed.enable());
    try {
      String kept =
          new PatchIntake(session, snapshot, seam, onWarp)
              .add(
                  HandedDiff.apply(snapshot, diff),
                  Route.Author.PERSON,
                  name,
                  handed.enable(),
                  handed.build());
      return session.evaluation().of(seam).route(kept).orElseThrow();
    } catch (Patches.Rejected rejected) {
      throw new Refused(session.evaluation().of(seam).label(), onWarp, rejected);
    }
  }

  private static boolean isWarp(String kind) {
    String word = kind.toLowerCase(Locale.ROOT);
    if (!word.equals(Route.WARP) && !word.equals(Route.BASELINE)) {
      throw new UserError("--kind " + kind + " is unknown. Give baseline or warp.");
    }
    return word.equals(Route.WARP);
  }

  private @Nullable String checkedName(@Nullable String typed, boolean onWarp) {
    if (typed == null) {
      return null;
    }
    String name = typed.strip().toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-");
    if (!name.matches("[a-z][a-z0-9-]{0,39}")) {
      throw new UserError(
          "--name "
              + typed
              + " cannot name a row. Use up to 40 letters, digits and hyphens, a letter first.");
    }
    boolean reserved =
        name.matches("(baseline|warp|strongest|mutant).*")
            || Stage5Baselines.builtInRoutes(Recipes.of(host.bundle())).contains(name);
    if (reserved && !onWarp) {
      throw new UserError(
          "--name "
              + typed
              + " would read as one of the tool's own rows. Choose another, such as my-"
              + name
              + ".");
    }
    return name;
  }

  private static void requireSwitch(@Nullable String enable) {
    if (enable == null) {
      return;
    }
    if (!enable.matches("[A-Za-z_]\\w*=\\P{Cc}+")) {
      throw new UserError(
          "--enable "
              + enable
              + " is not VAR=VALUE. Name the variable that switches the patch on.");
    }
    if (enable.matches(
        "(PATH|PYTHON\\w*|LD_\\w+|CUDA_VISIBLE_DEVICES|WARP_EVAL_\\w+|WARP_CACHE_PATH)=.*")) {
      throw new UserError(
          "--enable "
              + enable
              + " would change how the checks run. Give the patch a variable of its own.");
    }
  }

  private static SeamState open(Evaluation evaluation, @Nullable String typed) {
    if (evaluation.authorization().isEmpty()
        || evaluation.census().isEmpty()
        || evaluation.selected().isEmpty()) {
      throw new UserError(
          "A patch needs an approved evaluation that has profiled its seam. `status` shows the next"
              + " command.");
    }
    SeamState state = choose(evaluation.selected(), typed);
    state
        .removal()
        .ifPresent(
            removal -> {
              throw new UserError(
                  "%s was aborted (%s), so it takes no more patches. Run `start` for a new evaluation."
                      .formatted(state.label(), removal.title()));
            });
    if (state.contract().isEmpty()) {
      throw new UserError(
          state.label()
              + " has no contract yet, so no patch can be checked. `status` shows what is"
              + " missing.");
    }
    return state;
  }

  private static SeamState choose(List<SeamState> selected, @Nullable String typed) {
    List<SeamState> meant =
        selected.stream()
            .filter(
                each ->
                    typed == null
                        ? selected.size() == 1 || lacksPatch(each)
                        : typed.equalsIgnoreCase(each.label())
                            || List.of(each.seam().id(), each.seam().path(), each.seam().symbol())
                                .contains(typed.replaceFirst("^\\./", "")))
            .toList();
    if (meant.size() != 1) {
      throw new UserError(
          (typed == null
                  ? "Name the seam with --seam"
                  : "--seam " + typed + " does not name one seam under evaluation")
              + ". They are "
              + selected.stream()
                  .map(each -> each.label() + " " + each.seam().id())
                  .collect(joining(", "))
              + ".");
    }
    return meant.get(0);
  }

  private static boolean lacksPatch(SeamState state) {
    return state.removal().isEmpty()
        && state.prototypes().isEmpty()
        && state.contract().isPresent()
        && state.needsAuthor();
  }
}
