package warpeval.engine.session;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Optional;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.io.UserError;
import warpeval.journal.Places;
import warpeval.repo.snapshots.Snapshots;
import warpeval.report.directory.ReportDirectory;
import warpeval.validate.common.Validation;

/** Keeps an evaluation's report directory in step with its journal. */
public record Reporting(Session session) {
  /** Makes the directory. It exists from the start of authorized work, and not before. */
  public ReportDirectory open() {
    if (session.journal().isRehearsing()) {
      return new ReportDirectory(rehearsal());
    }
    Places places = session.folder().places();
    if (own().isEmpty()) {
      if (places.report() != null && session.evaluation().census().isPresent()) {
        throw gone();
      }
      Path made =
          places.out() == null
              ? ReportDirectory.createIn(Path.of(places.startedFrom()))
              : Disk.folder(ReportDirectory.requireFree(Path.of(places.out())));
      session.folder().save(places.withReport(made));
      refresh();
    }
    return require();
  }

  Path rehearsal() {
    return session.folder().scratch().resolve("rehearsal");
  }

  public ReportDirectory require() {
    return own().orElseThrow(this::gone);
  }

  /** Brings the report up to date, if there is one. */
  public void refresh() {
    own()
        .ifPresent(
            directory -> {
              directory.listTarget(Snapshots.listIn(session.folder().kept()));
              directory.render(
                  session.evaluation(), session.journal().bytes(), session.host().bundle());
            });
  }

  /** Renders the report, and refuses to go on if it does not validate. */
  public void publish() {
    refresh();
    Path root = require().root();
    Validation validation = session.host().validator().validate(root, null);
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

  /** Another report may have taken the place of one that was moved or deleted. */
  public Optional<ReportDirectory> own() {
    return Optional.ofNullable(session.folder().places().report())
        .map(Path::of)
        .map(ReportDirectory::new)
        .filter(directory -> directory.belongsTo(session.journal().bytes()));
  }

  private UserError gone() {
    String report = session.folder().places().report();
    return new UserError(
        report == null
            ? "There is no report before authorized work starts. `status` shows the next command."
            : "This evaluation's report, with its raw records, is no longer at "
                + report
                + ". Name its new place with `resume REPORT_DIR`, or run `start` again.");
  }
}
