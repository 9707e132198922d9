package warpeval.engine.routes;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import warpeval.engine.contract.Lowerer;
import warpeval.engine.session.Session;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.target.Seam;
import warpeval.repo.PatchChanges;

/**
 * The diff that an outside author may start from: the tool's own switch, and the compiler's route
 * or else one that does nothing yet. It is written ahead, since asking for a brief starts no
 * process.
 */
record Skeleton(Session session, Seam seam, boolean onWarp) {
  private static final String TITLE = "from an outside author";

  void write(Work work) {
    boolean hasNumba = new Libraries(work).allows(BackEnd.NUMBA.word());
    Optional<String> compiled =
        new Lowerer(work, seam)
            .anyModule(onWarp ? BackEnd.WARP : hasNumba ? BackEnd.NUMBA : BackEnd.NUMPY);
    var writer = new PatchWriter(work, seam);
    RoutePatch patch =
        compiled
            .map(module -> writer.ofModule(route(), TITLE, module))
            .orElseGet(() -> writer.ofSkeleton(route(), TITLE));
    Disk.write(file(compiled.isPresent()), new PatchChanges(work.snapshot(), patch.files()).diff());
  }

  boolean isCompiled() {
    return Files.exists(file(true));
  }

  Optional<Path> written() {
    return Optional.of(file(isCompiled())).filter(Files::exists);
  }

  private String route() {
    return Submissions.switchValue(onWarp);
  }

  private Path file(boolean compiled) {
    String name =
        session.evaluation().work(seam).fileStem()
            + "-"
            + route()
            + (compiled ? "-compiled" : "")
            + ".patch";
    return session.folder().scratch().resolve("skeletons").resolve(name);
  }
}
