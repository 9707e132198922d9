package warpeval.screen.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.protocol.target.Dependency;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.Trees;

/** Reads pyproject.toml: the standard tables, and those of Poetry, setuptools, PDM, uv and pixi. */
final class Pyproject {
  private static final Pattern COMPILING_BACKEND =
      Pattern.compile("(?i)mesonpy|scikit.build|maturin|cython|pybind11|nanobind|setuptools.rust");

  private static final int MAX_GLOBS = 200;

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
    if (file.path().equals(found.manifest().path)) {
      tool.fieldNames().forEachRemaining(found.manifest().tools::add);
      found.manifest().isPackageToUv =
          root.has("build-system") || tool.at("/uv/package").asBoolean();
    }
    found.python(project.path("requires-python").asText());
    boolean described = project.isObject() || tool.has("poetry");
    if (described
        && tool.at("/poetry/package-mode").asBoolean(true)
        && tool.at("/uv/package").asBoolean(true)
        && tool.at("/pdm/distribution").asBoolean(true)) {
      found.installable(
          file,
          COMPILING_BACKEND.matcher(root.path("build-system").toString()).find(),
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
    if (tool.has("pixi")) {
      CondaNames.readPixi(file, tool.path("pixi"), found);
    }
    found.hasOwnIndex |=
        Stream.of("/poetry/source", "/pdm/source")
            .anyMatch(key -> DependencyTables.namesOwnIndex(tool.at(key)));
    members(tool.at("/uv/workspace"));
    readUv(file, tool.path("uv"), found);
  }

  /** Where uv's table, wherever it stands, says that packages come from. */
  static void readUv(ManifestFile file, JsonNode uv, Declarations found) {
    found.hasOwnIndex |=
        Stream.of("index", "index-url", "extra-index-url", "find-links")
            .anyMatch(key -> DependencyTables.namesOwnIndex(uv.path(key)));
    uv.path("sources")
        .forEachEntry(
            (name, origin) -> {
              if (origin.findValue("index") == null) {
                boolean required = found.manifest().requires(Dependency.normalized(name));
                DependencyTables.elsewhere(file, name, origin, required, found);
              }
            });
  }

  private void members(JsonNode workspace) {
    if (!workspace.has("members")) {
      return;
    }
    Predicate<String> wanted =
        matching(workspace.path("members")).and(matching(workspace.path("exclude")).negate());
    found.paths().stream()
        .filter(path -> path.endsWith("/pyproject.toml"))
        .map(path -> path.substring(0, path.lastIndexOf('/')))
        .filter(wanted)
        .forEach(found::member);
  }

  private Predicate<String> matching(JsonNode globs) {
    List<String[]> patterns =
        globs
            .valueStream()
            .limit(MAX_GLOBS)
            .map(glob -> file.sibling(glob.asText()).split("\\*+", -1))
            .toList();
    return folder -> patterns.stream().anyMatch(parts -> holdsInOrder(folder, parts));
  }

  /** Whether the folder is these parts, with anything between them. */
  private static boolean holdsInOrder(String folder, String[] parts) {
    int at = 0;
    for (String part : parts) {
      at = folder.indexOf(part, at);
      if (at < 0) {
        return false;
      }
      at += part.length();
    }
    String last = parts[parts.length - 1];
    return folder.startsWith(parts[0])
        && folder.endsWith(last)
        && folder.split("/", -1).length == String.join("*", parts).split("/", -1).length
        && (parts.length > 1 || folder.equals(last));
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
