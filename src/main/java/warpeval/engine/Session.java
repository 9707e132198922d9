package warpeval.engine;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.journal.Placeholders;
import warpeval.journal.Places;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.repo.Snapshot;
import warpeval.repo.Snapshots;

/** One command's exclusive hold on an evaluation. */
final class Session implements AutoCloseable {
  private final Host host;
  private final EvaluationFolder folder;
  private final Placeholders placeholders;
  private final Journal journal;

  Session(Host host, EvaluationFolder folder, Places places) {
    this.host = host;
    this.folder = folder;
    placeholders = host.placeholders(folder, places);
    journal = Journal.open(folder.journal(), placeholders);
  }

  Host host() {
    return host;
  }

  EvaluationFolder folder() {
    return folder;
  }

  Placeholders placeholders() {
    return placeholders;
  }

  Journal journal() {
    return journal;
  }

  Evaluation evaluation() {
    return journal.evaluation();
  }

  void record(Event event) {
    journal.append(event);
  }

  /** Records an event unless the last of its kind says the same. */
  void recordChange(Event event) {
    if (!evaluation()
        .last(event.getClass())
        .map(Json::tree)
        .equals(Optional.of(Json.tree(journal.stored(event))))) {
      record(event);
    }
  }

  /** The pinned target. It fails if the code is no longer the code that was previewed. */
  Snapshot reopenTarget() {
    Places places = folder.places();
    Map<String, String> pins = new TreeMap<>();
    Disk.json(folder.pins())
        .properties()
        .forEach(pin -> pins.put(pin.getKey(), pin.getValue().asText()));
    return Snapshots.reopen(
        Path.of(places.repo()),
        evaluation().start().target(),
        places.packages().stream().map(Path::of).toList(),
        pins);
  }

  Status status() {
    return Status.of(host, folder, evaluation(), false);
  }

  @Override
  public void close() {
    journal.close();
  }
}
