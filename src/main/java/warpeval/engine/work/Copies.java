package warpeval.engine.work;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.workspace.Shield;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.patches.PatchChanges;
import warpeval.repo.patches.PatchMerge;
import warpeval.repo.patches.Patches;
import warpeval.report.directory.ReportDirectory;

/** Fresh scratch copies of the target, with or without patches. */
public record Copies(
    Recorder recorder,
    Snapshot snapshot,
    ReportDirectory report,
    Environment environment,
    Builds builds,
    Path folder) {
  private static final long PATCHED_EPOCH_SECONDS = 1_000_000_000;

  private static final int MOST_NAMED = 20;

  /** The same, with the copies made under another folder. */
  public Copies in(Path other) {
    return new Copies(recorder, snapshot, report, environment, builds, other);
  }

  public Path unpatched() {
    return fresh(Route.TODAY, Map.of());
  }

  public Path patchedWith(Seam seam, String name) {
    return of(PatchSet.of(recorder.on(seam), name));
  }

  /** The patches are read from the report, so that the delivered files are what runs. */
  public Path of(PatchSet patchSet) {
    return fresh(
        patchSet.name(),
        PatchMerge.apply(
            snapshot, patchSet.patches().stream().map(patch -> report.read(patch.file())).toList()),
        patchSet.builds());
  }

  public PatchChanges changesOf(Route.Patch patch) {
    return new PatchChanges(snapshot, Patches.apply(snapshot, report.read(patch.file())));
  }

  public Path fresh(String name, Map<String, byte[]> changes) {
    return fresh(name, changes, List.of());
  }

  private Path fresh(String name, Map<String, byte[]> changes, List<String> buildSteps) {
    Path copy = folder.resolve(name);
    Shield shield = environment.interpreter().shield();
    Shield.forget(copy);
    var filled = new ScratchCopy(copy, environment.scratch(), shield::protect);
    snapshot.copyTo(filled);
    recorder.recordChange(
        new Event.Isolated(shield.stands(), few(filled.standIns()), few(filled.shared())));
    changes.forEach((path, content) -> write(copy.resolve(path), content));
    if (!copy.equals(todays())) {
      environment.interpreter().shareBytecode(todays(), copy);
    }
    environment.interpreter().shareCompiledCode(copy, snapshot.paths(), changes);
    builds.complete(copy, changes, buildSteps);
    environment.interpreter().project().complete(copy);
    return copy;
  }

  /** Where the last copy of today's code was made, outside any sweep. */
  public Path todays() {
    return environment.interpreter().workspace().copies().resolve(Route.TODAY);
  }

  private static List<String> few(List<String> paths) {
    return paths.stream().limit(MOST_NAMED).toList();
  }

  private static void write(Path file, byte[] content) {
    boolean executable = Files.isRegularFile(file) && Files.isExecutable(file);
    Disk.write(file, content);
    file.toFile().setExecutable(executable);
    // Python trusts a compiled file by its source's time and size, so the time follows the content.
    long seconds = PATCHED_EPOCH_SECONDS + Long.parseLong(Hashes.of(content).substring(0, 7), 16);
    Disk.unchecked(() -> Files.setLastModifiedTime(file, FileTime.from(seconds, TimeUnit.SECONDS)));
  }

  /** The variables that switch a seam to a route. */
  public Map<String, String> switchedTo(Seam seam, String route) {
    return PatchSet.of(recorder.on(seam), route).variables(recorder.plan().device());
  }
}
