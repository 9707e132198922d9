package warpeval.engine.work;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.engine.session.Session;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.repo.copies.TreeState;

/** Notices when a command of the user's reaches past its scratch copy into the target. */
public final class TargetWatch {
  private static final int MOST_NAMED = 20;

  private final Session session;
  private final Path target;
  private TreeState seen;

  public TargetWatch(Session session) {
    this.session = session;
    target = Path.of(session.folder().places().repo());
    seen = TreeState.of(target);
  }

  /**
   * An editor or a log can change a file too, and nothing tells who did. So the work stops once for
   * each file, and the user decides.
   */
  public void requireUntouched() {
    TreeState now = TreeState.of(target);
    Set<String> told =
        session.evaluation().all(Event.TargetChanged.class).stream()
            .flatMap(each -> each.paths().stream())
            .map(session.placeholders()::reveal)
            .collect(Collectors.toSet());
    List<String> changed =
        now.changedSince(seen).stream()
            .filter(path -> !told.contains(path) && !isOurOutput(path))
            .toList();
    seen = now;
    if (!changed.isEmpty()) {
      session.record(
          new Event.TargetChanged(
              changed.stream().limit(MOST_NAMED).map(Quoting::foreign).toList()));
      throw new MissingEvidence(
          Gap.Artifact.ENTRY_POINT,
          "%s changed in the target itself while the workload ran (%s in all). If the workload wrote there, make that path relative to its working directory; if you did, just resume"
              .formatted(Quoting.foreign(changed.get(0)), Figures.count(changed.size(), "file")),
          Remedy.Option.NONE.remedy());
    }
  }

  private boolean isOurOutput(String path) {
    return Stream.of("/dev/stdout", "/dev/stderr")
        .map(Path::of)
        .anyMatch(
            stream ->
                Files.exists(stream)
                    && Files.exists(target.resolve(path))
                    && Disk.unchecked(() -> Files.isSameFile(stream, target.resolve(path))));
  }
}
