package warpeval.journal;

import java.nio.file.Files;
import java.nio.file.Path;
import warpeval.io.Disk;
import warpeval.io.Json;

/** One evaluation's private folder under the state folder. */
public record EvaluationFolder(Path path) {
  public String id() {
    return Disk.name(path);
  }

  public Path journal() {
    return path.resolve("journal.jsonl");
  }

  /** Copies, captures, logs and environments: large, and never part of a report. */
  public Path scratch() {
    return path.resolve("scratch");
  }

  /** The hash of each code file, for a target that has no commit. */
  public Path pins() {
    return path.resolve("pins.json");
  }

  public boolean exists() {
    return Files.isRegularFile(placesFile());
  }

  public Places places() {
    return Json.as(Disk.json(placesFile()), Places.class);
  }

  public void save(Places places) {
    Disk.write(placesFile(), Json.pretty(places));
  }

  private Path placesFile() {
    return path.resolve("places.json");
  }
}
