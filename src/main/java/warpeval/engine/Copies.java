package warpeval.engine;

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
import warpeval.measure.Finished;
import warpeval.measure.Workload;
import warpeval.measure.WorkloadRun;
import warpeval.protocol.Plan;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;
import warpeval.repo.Patches;
import warpeval.solutions.RoutePatch;

/** Fresh scratch copies of the target, and the user's commands run in them. */
record Copies(Work work, Path scratch) {
  private static final long PATCHED_EPOCH_SECONDS = 1_000_000_000;

  Path folder() {
    return scratch.resolve("copies");
  }

  Path captures() {
    return scratch.resolve("captures");
  }

  Path store(Seam seam) {
    return captures().resolve(Hashes.brief(seam.id()));
  }

  Workload.Site site(Seam seam) {
    return new Workload.Site(
        seam.id(), seam.path(), seam.symbol(), seam.line(), store(seam).toString());
  }

  /** The start of every request about a seam's captures. */
  Map<String, @Nullable Object> request(Seam seam, Path copy, String method) {
    return new HashMap<>(
        Map.of("root", copy.toString(), "store", store(seam).toString(), "method", method));
  }

  Path baseline() {
    return fresh(Solution.BASELINE, Map.of());
  }

  /** Today's code, or a route's patch as the report holds it: the delivered file is what runs. */
  Path variant(Seam seam, String name) {
    return work.on(seam)
        .solution(name)
        .map(Solution::patch)
        .map(patch -> fresh(name, Patches.apply(work.snapshot(), work.report().read(patch.file()))))
        .orElseGet(this::baseline);
  }

  Path fresh(String name, Map<String, byte[]> changes) {
    Path copy = folder().resolve(name);
    Disk.delete(copy);
    work.snapshot().copyTo(copy);
    changes.forEach(
        (path, content) -> {
          // Python trusts a compiled file by its source's time and size, so the time follows the
          // content.
          long seconds =
              PATCHED_EPOCH_SECONDS + Long.parseLong(Hashes.of(content).substring(0, 7), 16);
          Disk.unchecked(
              () ->
                  Files.setLastModifiedTime(
                      Files.write(copy.resolve(path), content),
                      FileTime.from(seconds, TimeUnit.SECONDS)));
        });
    return copy;
  }

  /** The variables that switch a seam to a variant. */
  Map<String, String> switchedTo(Seam seam, String variant) {
    String name = RoutePatch.switchOf(seam);
    return Map.of(name, variant, name + "_DEVICE", plan().device());
  }

  WorkloadRun runWorkload(
      Path copy, Workload.Mode mode, List<Workload.Site> sites, Map<String, String> variables) {
    return workload(copy, variables)
        .run(redirected(plan().get(Plan.Part.WORKLOAD).orElseThrow(), copy), mode, sites);
  }

  /** Why the user's check rejects what the workload left in the copy, if it does. */
  Optional<String> checkFailure(Path copy, Map<String, String> variables) {
    return plan()
        .get(Plan.Part.CHECK)
        .map(command -> workload(copy, variables).check(redirected(command, copy)))
        .filter(finished -> !finished.ok())
        .map(Finished::failure);
  }

  private Workload workload(Path copy, Map<String, String> variables) {
    return new Workload(work.environment().interpreter(), copy, variables);
  }

  private String redirected(String command, Path copy) {
    return work.session().placeholders().redirect(command, copy);
  }

  private Plan plan() {
    return work.plan();
  }
}
