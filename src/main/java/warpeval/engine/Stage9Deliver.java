package warpeval.engine;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.io.UserError;
import warpeval.journal.Places;
import warpeval.protocol.Event;
import warpeval.report.ReportDirectory;
import warpeval.validate.Validation;
import warpeval.validate.Validator;

/** Stage 9: the report directory, from its first moment to its last validation. */
final class Stage9Deliver {
  private Stage9Deliver() {}

  /** Makes the directory. It exists from the start of authorized work, and not before. */
  static ReportDirectory open(Session session) {
    Places places = session.folder().places();
    if (places.report() == null) {
      Path chosen =
          places.out() == null
              ? ReportDirectory.defaultIn(Path.of(places.startedFrom()))
              : ReportDirectory.requireFree(Path.of(places.out()));
      session.folder().save(places.withReport(Disk.folder(chosen)));
    } else if (!Files.isDirectory(Path.of(places.report()))
        && session.evaluation().census().isPresent()) {
      throw new UserError(
          "The report directory "
              + places.report()
              + " is gone, and the raw records with it. Move it back, or run `start` again.");
    }
    refresh(session);
    return directory(session).orElseThrow();
  }

  static void run(Session session) {
    publish(session);
    session.record(new Event.Delivered());
    refresh(session);
  }

  /** Renders the report, and refuses to go on if it does not validate. */
  static void publish(Session session) {
    refresh(session);
    Path root = directory(session).orElseThrow().root();
    Validation validation = new Validator(session.host().admitsTestDouble()).validate(root, null);
    if (!validation.valid()) {
      throw new HostError(
          "The report in "
              + root
              + " does not validate:\n"
              + validation.findings().stream()
                  .map(each -> each.file() + ":" + each.line() + ": " + each.message())
                  .collect(joining("\n")));
    }
  }

  /** Brings the report up to date with the journal, if there is a report. */
  static void refresh(Session session) {
    directory(session)
        .filter(directory -> Files.isDirectory(directory.root()))
        .ifPresent(
            directory ->
                directory.render(
                    session.evaluation(), session.journal().bytes(), session.host().bundle()));
  }

  private static Optional<ReportDirectory> directory(Session session) {
    return Optional.ofNullable(session.folder().places().report())
        .map(Path::of)
        .map(ReportDirectory::new);
  }
}
