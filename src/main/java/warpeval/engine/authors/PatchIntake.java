package warpeval.engine.authors;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.routes.RoutePatch;
import warpeval.engine.session.Session;
import warpeval.engine.work.Definitions;
import warpeval.io.Disk;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.routes.OutsideRoute;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.patches.CopyChanges;
import warpeval.repo.patches.PatchChanges;
import warpeval.verdict.PatchRules;

/** Admits an outside patch of one kind for one seam: checks what it touches, names it, keeps it. */
public record PatchIntake(Session session, Snapshot snapshot, Seam seam, boolean onWarp) {
  public static final String DEFAULT_BASELINE = "outside";

  /** The setting that the brief asks an author to obey. */
  static String enable(Seam seam, boolean onWarp) {
    return RoutePatch.switchOf(seam) + "=" + switchValue(onWarp);
  }

  static String switchValue(boolean onWarp) {
    return (onWarp ? "warp-" : "") + DEFAULT_BASELINE;
  }

  public static String freeName(SeamState state, String wanted) {
    return Stream.iterate(1, number -> number + 1)
        .map(number -> number == 1 ? wanted : wanted + "-" + number)
        .filter(name -> state.route(name).isEmpty())
        .findFirst()
        .orElseThrow();
  }

  /** Throws {@link Patches.Rejected}, and then records nothing. */
  public String add(
      Map<String, byte[]> files,
      Route.Author author,
      @Nullable String wantedName,
      @Nullable String enable,
      @Nullable String build) {
    var changes = new PatchChanges(snapshot, files);
    Evaluation evaluation = session.evaluation();
    new PatchRules(
            seam,
            Definitions.of(snapshot, seam),
            evaluation.settings().plan(),
            onWarp,
            evaluation.intent().equals(Optional.of(Intent.OPTIONAL)))
        .check(changes);
    Path copy = session.folder().scratch().resolve("copies/_admission");
    // Nothing runs in this copy, so what is too large for it needs no shield.
    snapshot.copyTo(new ScratchCopy(copy, session.folder().scratch(), path -> true));
    try {
      CopyChanges.requireWritable(snapshot, copy, files.keySet());
    } finally {
      Disk.delete(copy);
    }
    String name = name(wantedName);
    String file = session.report().open().addPatch(state().fileStem() + "-" + name, changes.diff());
    var patch =
        new Route.Patch(
            file,
            "",
            "",
            requireNonNullElse(enable, enable(seam, onWarp)),
            build,
            changes.addedLines().size(),
            changes.declaresWarp());
    session.record(
        new Event.Submitted(seam.id(), new OutsideRoute(name, author, attempt(), patch)));
    return name;
  }

  /** A command's refused diff is an attempt too. Returns the row's note. */
  String recordRefusal(String why) {
    Route row = Route.outside(name(null), Route.Author.COMMAND, attempt());
    String note = row.name() + " was refused, since " + why;
    session.record(new Event.SolutionSettled(seam.id(), row.ended(Route.Status.FAILED, note)));
    return note;
  }

  private String name(@Nullable String wanted) {
    boolean reserved = state().servedByRecipe() || state().servedByCompiler();
    if (!onWarp) {
      return freeName(state(), requireNonNullElse(wanted, DEFAULT_BASELINE));
    }
    String name = requireNonNullElse(wanted, Route.WARP);
    if (name.equals(Route.WARP) && reserved) {
      name = DEFAULT_BASELINE;
    }
    return freeName(state(), Route.isWarp(name) ? name : Route.WARP + "-" + name);
  }

  private int attempt() {
    return state().attempts(onWarp).size() + 1;
  }

  private SeamState state() {
    return session.evaluation().of(seam);
  }
}
