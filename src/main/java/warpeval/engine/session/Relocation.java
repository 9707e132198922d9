package warpeval.engine.session;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Places;
import warpeval.repo.snapshots.Snapshots;
import warpeval.report.directory.ReportDirectory;
import warpeval.report.document.ReportFiles;

/** Follows an evaluation's report or target to where it was moved on this machine. */
public record Relocation(Session session) {
  /** The evaluation of this machine that wrote a directory, wherever the directory is now. */
  public static Optional<EvaluationFolder> writerOf(Host host, Path directory, boolean repoNamed) {
    return host.state().latest(folder -> wrote(folder, directory, repoNamed));
  }

  private static boolean wrote(EvaluationFolder folder, Path directory, boolean repoNamed) {
    Places places = folder.places();
    if (places.report() == null || !Files.exists(folder.journal())) {
      return false;
    }
    byte[] journal = Disk.bytes(folder.journal());
    if (directory.toString().equals(places.report())) {
      return !Files.exists(directory) || new ReportDirectory(directory).belongsTo(journal);
    }
    // A second copy of the target, beside one that is still there, stands for another machine.
    boolean elsewhere = repoNamed && Files.isDirectory(Path.of(places.repo()));
    return !elsewhere
        && Files.exists(directory.resolve(ReportFiles.JOURNAL))
        && new ReportDirectory(directory).belongsTo(journal)
        && !new ReportDirectory(Path.of(places.report())).belongsTo(journal);
  }

  public void followReport(Path directory) {
    session.folder().save(session.folder().places().withReport(directory));
  }

  /** The approval stands, since the new place must hold the very code that it covers. */
  public void followTarget(Path repo) {
    Places places = session.folder().places();
    try {
      session.reopenTarget().close();
    } catch (UserError lost) {
      Places moved =
          places.movedTo(
              Snapshots.folderIn(
                  repo,
                  session.evaluation().start().target(),
                  Snapshots.listIn(session.folder().kept())));
      session.openTargetAt(moved).close();
      session.folder().save(moved);
    }
  }
}
