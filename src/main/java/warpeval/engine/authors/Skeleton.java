package warpeval.engine.authors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import warpeval.engine.session.Session;
import warpeval.protocol.target.Seam;

/**
 * The diff that an outside author may start from: the tool's own switch, and the compiler's route
 * or else one that does nothing yet. It is written ahead, since asking for a brief starts no
 * process.
 */
record Skeleton(Session session, Seam seam, boolean onWarp) {

  boolean isCompiled() {
    return Files.exists(file(true));
  }

  Optional<Path> written() {
    return Optional.of(file(isCompiled())).filter(Files::exists);
  }

  String route() {
    return PatchIntake.switchValue(onWarp);
  }

  Path file(boolean compiled) {
    String name =
        session.evaluation().of(seam).fileStem()
            + "-"
            + route()
            + (compiled ? "-compiled" : "")
            + ".patch";
    return session.folder().scratch().resolve("skeletons").resolve(name);
  }
}
