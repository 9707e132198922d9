package warpeval.engine.session;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.journal.Placeholders;
import warpeval.journal.Places;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.screen.policy.Document;

/** One command's exclusive hold on an evaluation. */
public final class Session implements AutoCloseable {
  private final Host host;
  private final EvaluationFolder folder;
  private final Placeholders placeholders;
  private final Journal journal;

  public Session(Host host, EvaluationFolder folder, Places places) {
    this.host = host;
    this.folder = folder;
    placeholders = host.placeholders(folder, places);
    journal = Journal.open(folder.journal(), placeholders);
  }

  /** Takes hold of an evaluation that has been started. */
  public static Session of(Host host, EvaluationFolder folder) {
    host.state().requireWritable();
    var session = new Session(host, folder, folder.places());
    try {
      session.journal.requireStageOne();
    } catch (UserError damaged) {
      session.close();
      throw damaged;
    }
    return session;
  }

  /** Nothing that is done from now on reaches the journal or the report. */
  public Session rehearsing() {
    journal.rehearse();
    Disk.delete(report().rehearsal());
    return this;
  }

  public Reporting report() {
    return new Reporting(this);
  }

  public Host host() {
    return host;
  }

  public EvaluationFolder folder() {
    return folder;
  }

  public Placeholders placeholders() {
    return placeholders;
  }

  public Journal journal() {
    return journal;
  }

  public Evaluation evaluation() {
    return journal.evaluation();
  }

  public void record(Event... events) {
    journal.append(events);
  }

  /** Records each event unless the last of its kind says the same. */
  public void recordChange(Event... events) {
    Event[] changes = Stream.of(events).filter(this::isNews).toArray(Event[]::new);
    if (changes.length > 0) {
      journal.append(changes);
    }
  }

  private boolean isNews(Event event) {
    return !evaluation()
        .last(event.getClass())
        .map(Json::tree)
        .equals(Optional.of(Json.tree(journal.stored(event))));
  }

  /** The pinned target. It fails if the code is no longer the code that was previewed. */
  public Snapshot reopenTarget() {
    return openTargetAt(folder.places());
  }

  Snapshot openTargetAt(Places places) {
    return Snapshots.reopen(
        Path.of(places.repo()),
        evaluation().start().target(),
        places.packages().stream().map(Path::of).toList(),
        folder.readPins(),
        folder.kept());
  }

  /** The user's documents. An evaluation that was taken up from its report has none. */
  public List<Document> context() {
    Path file = folder.context();
    return Files.exists(file) ? List.of(Json.as(Disk.json(file), Document[].class)) : List.of();
  }

  public Status status() {
    return Status.of(host, folder, evaluation(), false);
  }

  @Override
  public void close() {
    journal.close();
  }
}
