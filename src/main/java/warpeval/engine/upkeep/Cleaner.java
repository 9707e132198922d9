package warpeval.engine.upkeep;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Host;
import warpeval.engine.session.Session;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.measure.workspace.SlurmQueue;
import warpeval.protocol.state.State;

/** Frees what can be made again. A journal or a report never is, so neither is ever removed. */
public final class Cleaner {
  /** A copy that no evaluation names yet may belong to a {@code start} that is still reading it. */
  private static final Duration UNCLAIMED_FOR = Duration.ofHours(1);

  private static final Set<State> ENDED =
      EnumSet.of(State.DELIVERED, State.NO_CANDIDATE, State.ABORT);

  private final Host host;
  private final boolean dryRun;
  private final List<EvaluationFolder> evaluations;
  private final Map<String, Session> idle = new HashMap<>();
  private final List<Removed> removed = new ArrayList<>();
  private final List<Kept> kept = new ArrayList<>();

  /** What was freed, or with {@code dryRun} what would be. */
  public record Cleaning(
      String schema, boolean dryRun, long bytes, List<Removed> removed, List<Kept> kept) {}

  public record Removed(String path, long bytes) {}

  public record Kept(String path, String reason) {}

  private Cleaner(Host host, boolean dryRun) {
    this.host = host;
    this.dryRun = dryRun;
    evaluations = host.state().all();
  }

  /** With an id, only that evaluation's scratch folder. */
  public static Cleaning clean(Host host, @Nullable String id, boolean dryRun) {
    var cleaner = new Cleaner(host, dryRun);
    try {
      if (id == null) {
        cleaner.evaluations.forEach(cleaner::scratch);
        host.state()
            .unreadable()
            .forEach(each -> cleaner.keep(each.path(), "`list` says why it cannot be opened"));
        if (host.state().unreadable().isEmpty()) {
          cleaner.shared();
        }
      } else {
        cleaner.scratch(host.state().byId(id));
      }
    } finally {
      cleaner.idle.values().forEach(Session::close);
    }
    return new Cleaning(
        "warp-eval/clean/v1",
        dryRun,
        cleaner.removed.stream().mapToLong(Removed::bytes).sum(),
        cleaner.removed,
        cleaner.kept);
  }

  /** The evaluation stays locked until the end, so that no work starts on what is being removed. */
  private void scratch(EvaluationFolder folder) {
    if (!SlurmQueue.submitted(folder.scratch()).isEmpty()) {
      keep(folder.scratch(), "it has Slurm jobs, which `resume` collects");
    } else if (Journal.inUse(folder.journal())) {
      keep(folder.scratch(), "another command is working on it");
    } else {
      try {
        idle.put(folder.id(), Session.of(host, folder));
        remove(Removable.leftoverOf(folder.scratch()));
        remove(folder.scratch());
      } catch (UserError unopened) {
        keep(folder.scratch(), String.valueOf(unopened.getMessage()));
      }
    }
  }

  private void shared() {
    Path state = host.state().path();
    Optional<EvaluationFolder> busy =
        evaluations.stream().filter(each -> !idle.containsKey(each.id())).findFirst();
    for (Path packages : Disk.list(state.resolve("packages"))) {
      busy.ifPresentOrElse(
          user -> keep(packages, user.id() + " may be using it"), () -> remove(packages));
    }
    Stream.of("clones", "demos")
        .flatMap(kind -> Disk.list(state.resolve(kind)).stream())
        .forEach(this::targetCopy);
  }

  private void targetCopy(Path copy) {
    List<EvaluationFolder> users =
        evaluations.stream().filter(each -> holds(copy, each.places().repo())).toList();
    Optional<EvaluationFolder> open = users.stream().filter(each -> !ended(each)).findFirst();
    if (open.isPresent()) {
      keep(copy, "it is the target of " + open.get().id() + ", which has not ended");
    } else if (users.isEmpty() && isNew(copy)) {
      keep(copy, "a `start` may be reading it");
    } else {
      remove(copy);
    }
  }

  private boolean ended(EvaluationFolder folder) {
    Session session = idle.get(folder.id());
    return session != null && ENDED.contains(session.evaluation().state());
  }

  private boolean isNew(Path folder) {
    return Disk.unchecked(() -> Files.getLastModifiedTime(folder, LinkOption.NOFOLLOW_LINKS))
        .toInstant()
        .plus(UNCLAIMED_FOR)
        .isAfter(host.clock().instant());
  }

  private void remove(Path folder) {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    Path state = host.state().path();
    if (!Files.exists(folder)
        || !Disk.real(folder).equals(Disk.real(state).resolve(state.relativize(folder)))) {
      keep(folder, "a link leads there");
    } else if (evaluations.stream()
        .flatMap(each -> Stream.ofNullable(each.places().report()))
        .anyMatch(report -> holds(folder, report))) {
      keep(folder, "it holds a report");
    } else {
      var removable = new Removable(folder);
      try {
        long bytes = removable.bytes();
        if (!dryRun) {
          removable.remove();
        }
        removed.add(new Removed(folder.toString(), bytes));
      } catch (UncheckedIOException stuck) {
        keep(
            folder,
            "it could not be removed whole ("
                + requireNonNull(stuck.getCause()).getMessage()
                + ")");
      }
    }
  }

  private void keep(Path folder, String reason) {
    kept.add(new Kept(folder.toString(), reason));
  }

  private static boolean holds(Path folder, String path) {
    return Disk.real(Path.of(path)).startsWith(Disk.real(folder));
  }
}
