package warpeval.screen.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.Marker;
import warpeval.screen.manifests.syntax.PackageRequirement;
import warpeval.screen.manifests.syntax.Trees;

/** Reads the versions that a lock file pins. */
final class LockFile {
  // The TOML locks run to megabytes of hashes, and all write a package's name and version alike.
  private static final Pattern FIELD =
      Pattern.compile("(name|version|markers?) *= *([\"'])(.+)\\2\\s*");

  private LockFile() {}

  static void read(ManifestFile file, Declarations found) {
    String path = file.path().toLowerCase(Locale.ROOT);
    var source = new Source(file.path(), "");
    if (path.endsWith("pipfile.lock")) {
      for (JsonNode section : Trees.json(file)) {
        section.forEachEntry(
            (name, entry) -> found.pin(name + entry.path("version").asText(), source));
      }
    } else if (path.endsWith("ml") && !path.endsWith(".toml")) {
      for (JsonNode entry : Trees.yaml(file).path("package")) {
        String name = entry.path("name").asText();
        (entry.path("manager").asText().equals("pip")
                ? Optional.of(name)
                : WellKnown.forConda(name))
            .ifPresent(known -> found.pin(known + "==" + entry.path("version").asText(), source));
      }
    } else if (!path.endsWith("pixi.lock")) {
      readToml(file, found);
    }
  }

  private static void readToml(ManifestFile file, Declarations found) {
    var entry = new Entry();
    boolean inPackage = false;
    boolean inMarkers = false;
    int number = 0;
    for (String line : file.lines()) {
      number++;
      if (line.startsWith("[")) {
        entry.pin(file, found);
        entry = new Entry();
        inPackage = line.startsWith("[[package]]") || line.startsWith("[[packages]]");
      } else if (inPackage && line.length() <= PackageRequirement.MAX_LENGTH) {
        Matcher field = FIELD.matcher(line);
        if (field.matches()) {
          entry.take(field.group(1), field.group(3), number);
        } else if (inMarkers && line.strip().startsWith("\"")) {
          entry.markers.add(line.strip().replaceAll("^\"|\",?$", ""));
        }
        inMarkers = line.startsWith("resolution-markers") || (inMarkers && line.startsWith(" "));
      }
    }
    entry.pin(file, found);
  }

  /** One package. Its markers say where it holds, if the lock has other versions of it. */
  private static final class Entry {
    private final Map<String, String> fields = new HashMap<>();
    private final Set<String> markers = new LinkedHashSet<>();
    private int line;

    void take(String key, String value, int number) {
      if (key.startsWith("marker")) {
        markers.add(value.replace("\\\"", "'"));
      } else if (fields.putIfAbsent(key, value) == null) {
        line = number;
      }
    }

    void pin(ManifestFile file, Declarations found) {
      if (fields.size() < 2) {
        return;
      }
      String pin = fields.get("name") + "==" + fields.get("version");
      Source source = file.at(line, pin);
      List<String> where = markers.stream().filter(each -> Marker.parse(each).isPresent()).toList();
      (where.isEmpty() ? List.of("") : where).forEach(each -> found.pin(pin + ";" + each, source));
    }
  }
}
