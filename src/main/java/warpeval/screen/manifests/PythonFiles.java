package warpeval.screen.manifests;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.Trees;

/** Reads the two small manifests: a script's inline block, and {@code .python-version}. */
final class PythonFiles {
  private static final Pattern SERIES = Pattern.compile("(?:cpython[-@])?(3\\.\\d{1,3})\\b.*");

  private PythonFiles() {}

  static void readScript(ManifestFile file, Declarations found) {
    String block =
        file.text()
            .lines()
            .dropWhile(line -> !line.equals("# /// script"))
            .skip(1)
            .takeWhile(line -> line.startsWith("#") && !line.equals("# ///"))
            .map(line -> line.substring(1))
            .collect(joining("\n"));
    JsonNode root = Trees.toml(new ManifestFile(file.path(), block, file.limits()));
    found.python(root.path("requires-python").asText());
    for (JsonNode entry : root.path("dependencies")) {
      found.require(
          entry.asText(), Declarations.REQUIRED, file.find("dependencies", entry.asText()));
    }
    Pyproject.readUv(file, root.at("/tool/uv"), found);
  }

  static void readVersion(ManifestFile file, Declarations found) {
    file.text()
        .lines()
        .map(line -> SERIES.matcher(line.strip()))
        .filter(Matcher::matches)
        .findFirst()
        .ifPresent(series -> found.python("==" + series.group(1) + ".*"));
  }
}
