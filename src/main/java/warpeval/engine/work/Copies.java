package warpeval.engine.work;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.lab.GpuUse;
import warpeval.measure.lab.Shield;
import warpeval.measure.process.Finished;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.repo.PatchMerge;
import warpeval.repo.ScratchCopy;

/** Fresh scratch copies of the target, and the user's commands run in them. */
public record Copies(Work work, Path scratch, Path folder) {
  private static final long PATCHED_EPOCH_SECONDS = 1_000_000_000;
  private static final String CAPTURES = "captures";
  private static final int MOST_NAMED = 20;

  Copies(Work work, Path scratch) {
    this(work, scratch, work.lab().copies());
  }

  /** The same, with the copies made under another folder. */
  public Copies in(Path other) {
    return new Copies(work, scratch, other);
  }

  public Path captures() {
    return scratch.resolve(CAPTURES);
  }

  public Path store(Seam seam) {
    return store(scratch, seam);
  }

  public static Path store(Path scratch, Seam seam) {
    return scratch.resolve(CAPTURES).resolve(Hashes.brief(seam.id()));
  }

  public Workload.Site site(Seam seam) {
    return new Workload.Site(
        seam.id(), seam.path(), seam.symbol(), seam.line(), store(seam).toString());
  }

  /** The start of every request about a seam's captures. */
  public Map<String, @Nullable Object> request(Seam seam, Path copy, String method) {
    return new HashMap<>(
        Map.of("root", copy.toString(), "store", store(seam).toString(), "method", method));
  }

  public Path baseline() {
    return fresh(Solution.BASELINE, Map.of());
  }

  public Path variant(Seam seam, String name) {
    return of(Variant.of(work.on(seam), name));
  }

  /** The patches are read from the report, so that the delivered files are what runs. */
  public Path of(Variant variant) {
    return fresh(
        variant.name(),
        PatchMerge.apply(
            work.snapshot(),
            variant.patches().stream().map(patch -> work.report().read(patch.file())).toList()),
        variant.builds());
  }

  public Path fresh(String name, Map<String, byte[]> changes) {
    return fresh(name, changes, List.of());
  }

  private Path fresh(String name, Map<String, byte[]> changes, List<String> builds) {
    Path copy = folder.resolve(name);
    Shield shield = work.environment().interpreter().shield();
    Shield.forget(copy);
    var filled = new ScratchCopy(copy, scratch, shield::protect);
    work.snapshot().copyTo(filled);
    work.session()
        .recordChange(
            new Event.Isolated(shield.stands(), few(filled.standIns()), few(filled.shared())));
    changes.forEach((path, content) -> write(copy.resolve(path), content));
    if (!copy.equals(todays())) {
      work.environment().interpreter().shareBytecode(todays(), copy);
    }
    work.environment().interpreter().shareCompiledCode(copy, work.snapshot().paths(), changes);
    new Builds(work, scratch.resolve("built")).complete(copy, changes, builds);
    work.environment().interpreter().project().complete(copy);
    return copy;
  }

  private Path todays() {
    return work.lab().copies().resolve(Solution.BASELINE);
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

  /** The variables that switch a seam to a variant. */
  public Map<String, String> switchedTo(Seam seam, String variant) {
    return Variant.of(work.on(seam), variant).variables(work.plan().device());
  }

  public WorkloadRun runWorkload(
      Path copy, Workload.Mode mode, List<Workload.Site> sites, Map<String, String> variables) {
    var gpu = new GpuUse(work.lab());
    boolean wasKnown = gpu.isKnown();
    WorkloadRun run = workload(copy, variables).run(workloadIn(copy), mode, sites);
    work.targetWatch().requireUntouched();
    if (!wasKnown && gpu.isKnown() && !run.finished().ok() && copy.equals(todays())) {
      work.say("the workload uses the GPU, so it starts again under the GPU's lock");
      if (mode == Workload.Mode.CAPTURE) {
        sites.forEach(site -> Disk.delete(Path.of(site.store())));
      }
      return runWorkload(baseline(), mode, sites, variables);
    }
    return run;
  }

  /** Why the user's check rejects what the workload left in the copy, if it does. */
  public Optional<String> checkFailure(Path copy, Map<String, String> variables) {
    return work.plan()
        .get(Plan.Part.CHECK)
        .map(command -> run(command, copy, variables))
        .filter(finished -> !finished.ok())
        .map(Finished::failure);
  }

  /** Runs one of the approved commands in a copy, with nothing wrapped. */
  public Finished run(String command, Path copy, Map<String, String> variables) {
    Finished finished = workload(copy, variables).check(redirected(command, copy));
    work.targetWatch().requireUntouched();
    return finished;
  }

  public Workload workload(Path copy, Map<String, String> variables) {
    return new Workload(
        work.environment().interpreter(),
        copy,
        variables,
        new Workload.Scope(
            work.evaluation().watched().stream().map(this::site).toList(),
            work.plan().number(Plan.Part.WINDOW).orElse(null)));
  }

  public String workloadIn(Path copy) {
    return redirected(work.plan().get(Plan.Part.WORKLOAD).orElseThrow(), copy);
  }

  private String redirected(String command, Path copy) {
    return work.session().placeholders().redirect(command, copy);
  }
}
