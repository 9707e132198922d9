package warpeval.engine.authors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Session;
import warpeval.engine.work.Captures;
import warpeval.io.AllOrNothingFolder;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.PinnedSource;

/**
 * What an author works from. It lies in the scratch folder, since it holds the user's data.
 *
 * @param helpers the target's functions that the seam may call
 * @param scalars by path, the values that the captured calls had
 * @param capturedCall a Python file whose {@code load()} gives one, if the calls could be saved
 * @param checkOut the shell command that makes a working copy of the pinned source and enters it
 */
public record Materials(
    List<Helper> helpers,
    Map<String, List<String>> scalars,
    @Nullable String capturedCall,
    String checkOut) {
  /** A function's place and lines. */
  public record Helper(String path, int line, List<String> source) {}

  private record Notes(List<Helper> helpers, Map<String, List<String>> scalars) {}

  static Materials of(Session session, Snapshot snapshot, Seam seam) {
    Path scratch = session.folder().scratch();
    Path store = new Captures(scratch).store(seam);
    Path notes = store.resolve("notes.json");
    Notes known =
        Files.exists(notes)
            ? Json.as(Disk.json(notes), Notes.class)
            : new Notes(List.of(), Map.of());
    Path loader = store.resolve("captured_call.py");
    Path pinned = scratch.resolve("pinned");
    Path repository = pinned.resolve("source.git");
    if (!new AllOrNothingFolder(pinned).keepIfWhole()) {
      new AllOrNothingFolder(pinned)
          .fill(
              () -> {
                PinnedSource.write(snapshot, repository);
                return repository;
              });
    }
    return new Materials(
        known.helpers(),
        known.scalars(),
        Files.exists(loader) ? loader.toString() : null,
        "git clone -q %s my-patch && cd %s"
            .formatted(
                Quoting.shell(repository.toString()),
                Quoting.shell("my-patch/" + snapshot.target().prefix())));
  }
}
