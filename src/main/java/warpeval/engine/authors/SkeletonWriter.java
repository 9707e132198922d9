package warpeval.engine.authors;

import java.util.Optional;
import warpeval.engine.contract.SeamCompiler;
import warpeval.engine.routes.Libraries;
import warpeval.engine.routes.PatchWriter;
import warpeval.engine.routes.RoutePatch;
import warpeval.io.Disk;
import warpeval.protocol.contract.BackEnd;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.PatchChanges;

/** Writes a {@link Skeleton}. */
public record SkeletonWriter(
    Snapshot snapshot, SeamCompiler seamCompiler, Libraries libraries, PatchWriter writer) {
  private static final String TITLE = "from an outside author";

  void write(Skeleton skeleton) {
    BackEnd onTheHost = libraries.allows(BackEnd.NUMBA.word()) ? BackEnd.NUMBA : BackEnd.NUMPY;
    Optional<String> compiled =
        seamCompiler.anyModule(skeleton.onWarp() ? BackEnd.WARP : onTheHost);
    RoutePatch patch =
        compiled
            .map(module -> writer.ofModule(skeleton.route(), TITLE, module))
            .orElseGet(() -> writer.ofSkeleton(skeleton.route(), TITLE));
    Disk.write(
        skeleton.file(compiled.isPresent()), new PatchChanges(snapshot, patch.files()).diff());
  }
}
