package warpeval.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.TextFiles;
import warpeval.io.UserError;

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

  /** A copy of the {@code --context} documents, which may be private. */
  public Path context() {
    return path.resolve("context.json");
  }

  /** What pins a working tree: the list of its files, and a copy of those that git lacks. */
  public Path kept() {
    return path.resolve("kept");
  }

  Withheld withheld() {
    return new Withheld(path.resolve("withheld.json"));
  }

  /** The hash of each code file, for a target that has no commit. */
  private Path pins() {
    return path.resolve("pins.json");
  }

  public boolean exists() {
    return Files.isRegularFile(placesFile());
  }

  public Places places() {
    try {
      JsonNode stored = StoredJson.parse(TextFiles.read(placesFile(), "The file"));
      if (stored.path("version").asInt() > Places.VERSION) {
        throw Journal.later();
      }
      return StoredJson.as(stored, Places.class);
    } catch (IllegalArgumentException damaged) {
      throw new UserError(
          placesFile()
              + " is damaged. Remove its folder; `resume REPORT_DIR --repo REPO` takes the"
              + " evaluation up from its report.",
          damaged);
    }
  }

  /** Whether it can be told where this evaluation's things are. */
  boolean hasPlaces() {
    try {
      places();
      return true;
    } catch (UserError unreadable) {
      return false;
    }
  }

  public Map<String, String> readPins() {
    return Disk.json(pins())
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, pin -> pin.getValue().asText()));
  }

  public void savePins(Map<String, String> hashes) {
    Disk.writeDurably(pins(), Json.pretty(hashes).getBytes(UTF_8));
  }

  public void save(Places places) {
    Disk.writeDurably(placesFile(), Json.pretty(places).getBytes(UTF_8));
  }

  private Path placesFile() {
    return path.resolve("places.json");
  }
}
