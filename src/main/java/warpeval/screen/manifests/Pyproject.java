package warpeval.screen.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Pattern;

/** Reads pyproject.toml: the standard tables, and those of Poetry, setuptools, PDM and uv. */
final class Pyproject {
  private static final Pattern COMPILING_BACKEND =
      Pattern.compile("(?i)mesonpy|scikit.build|maturin|cython|pybind11|nanobind|setuptools.rust");

  private final ManifestFile file;
  private final Declarations found;

  private Pyproject(ManifestFile file, Declarations found) {
    this.file = file;
    this.found = found;
  }

  static void read(ManifestFile file, Declarations found) {
    new Pyproject(file, found).read(Trees.toml(file));
  }

  private void read(JsonNode root) {
    JsonNode project = root.path("project");
    JsonNode tool = root.path("tool");
    found.name(project.path("name").asText());
    found.name(tool.at("/poetry/name").asText());
    if (project.isObject() || tool.has("poetry")) {
      boolean compiled = COMPILING_BACKEND.matcher(root.path("build-system").toString()).find();
      found.packagedAs(
          compiled ? "package with compiled extensions" : "installable package",
          file.find("", project.isObject() ? "[project]" : "[tool.poetry]"));
    }
    list(project.path("dependencies"), "dependencies", Declarations.REQUIRED);
    JsonNode dynamic = tool.at("/setuptools/dynamic");
    files(dynamic.path("dependencies"), Declarations.REQUIRED);
    groups(project.path("optional-dependencies"));
    dynamic.path("optional-dependencies").forEachEntry((extra, entry) -> files(entry, extra));
    DependencyTables.readPoetry(file, tool.path("poetry"), found);
    groups(root.path("dependency-groups"));
    groups(tool.at("/pdm/dev-dependencies"));
    list(tool.at("/uv/dev-dependencies"), "dev-dependencies", "dev");
    tool.at("/uv/sources")
        .forEachEntry(
            (name, origin) -> {
              if (origin.findValue("index") == null) {
                found.notFromIndex(name, file.find("sources", name));
              }
            });
  }

  private void groups(JsonNode table) {
    table.forEachEntry((extra, entries) -> list(entries, extra + " =", extra));
  }

  private void list(JsonNode entries, String key, String extra) {
    if (!entries.isArray() && !entries.isMissingNode()) {
      found.skip(file.find("", key), "is not a list");
      return;
    }
    for (JsonNode entry : entries) {
      // The other kind of entry includes a group, which is read under its own name.
      if (entry.isTextual()) {
        found.require(entry.asText(), extra, file.find(key, entry.asText()));
      }
    }
  }

  private void files(JsonNode entry, String extra) {
    JsonNode names = entry.path("file");
    for (JsonNode name : names.isTextual() ? List.of(names) : names) {
      RequirementsFile.include(file, name.asText(), extra, found);
    }
  }
}
