package warpeval.screen.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.Trees;

/** Reads the manifests that name conda's packages. Only well-known ones get a name on PyPI. */
final class CondaNames {
  private static final Pattern SPEC =
      Pattern.compile(
          "(?:\\S+::)?([\\w.-]+)\\s*(?:([<>=!~]*)\\s*(\\d[^=\\s]*(?:(?<=[,<>!])=[^=\\s]*)*).*|\\*)?");

  private CondaNames() {}

  static void readEnvironment(ManifestFile file, Declarations found) {
    JsonNode entries = Trees.yaml(file).path("dependencies");
    String extra =
        found.hasNoOther(ManifestKind.CONDA) ? Declarations.REQUIRED : Extras.ofFile(file.path());
    if (entries.isTextual()) {
      found.skip(file.find("", "dependencies"), "is not a list");
    }
    if (entries.isArray() && extra.isEmpty()) {
      found.packagedAs("conda environment", new Source(file.path(), ""));
    }
    for (JsonNode entry : entries) {
      if (entry.isTextual()) {
        declare(extra, file.find("dependencies", entry.asText()), found);
      }
      for (JsonNode line : entry.path("pip")) {
        RequirementsFile.entry(file, line.asText(), file.find("pip", line.asText()), extra, found);
      }
    }
    if (found.manifest().usesCondaNames()) {
      listPypiEntries(found.manifest());
    }
  }

  static void readPixi(ManifestFile file, Declarations found) {
    readPixi(file, Trees.toml(file), found);
  }

  /** The default environment is what is required, and the other features are optional. */
  static void readPixi(ManifestFile file, JsonNode root, Declarations found) {
    found.packagedAs("pixi environment", new Source(file.path(), ""));
    found.hasOwnIndex |=
        Stream.of("index-url", "extra-index-urls")
            .flatMap(key -> root.findValues(key).stream())
            .anyMatch(DependencyTables::namesOwnIndex);
    JsonNode usual = root.at("/environments/default");
    Set<String> required =
        (usual.isObject() ? usual.path("features") : usual)
            .valueStream()
            .map(JsonNode::asText)
            .collect(Collectors.toSet());
    feature(file, root, Declarations.REQUIRED, found);
    root.path("feature")
        .forEachEntry(
            (name, table) ->
                feature(
                    file, table, required.contains(name) ? Declarations.REQUIRED : name, found));
    listPypiEntries(found.manifest());
  }

  private static void feature(ManifestFile file, JsonNode table, String extra, Declarations found) {
    table
        .path("dependencies")
        .forEachEntry(
            (name, entry) -> {
              String version = (entry.isObject() ? entry.path("version") : entry).asText();
              String spec = name + version.replaceFirst("^\\*$", "").replaceFirst("^\\d", "=$0");
              String place = file.find("dependencies", name).place();
              declare(extra, new Source(place, ManifestFile.quoted(spec)), found);
            });
    DependencyTables.table(file, table.path("pypi-dependencies"), extra, found);
  }

  /** Conda's tools install these too. */
  private static void listPypiEntries(Manifest manifest) {
    manifest.declared.values().stream()
        .filter(each -> each.extra().isEmpty() && !manifest.translated.contains(each.name()))
        .forEach(each -> manifest.condaEntries.add(each.requirement()));
  }

  /** The source quotes the entry. */
  static void declare(String extra, Source source, Declarations found) {
    Manifest manifest = found.manifest();
    Matcher spec = SPEC.matcher(source.quote().replaceAll("\\s*([,<>=])\\s*", "$1"));
    String name = spec.matches() ? spec.group(1) : source.quote();
    String specifier = spec.matches() ? specifier(spec.group(2), spec.group(3)) : "";
    Optional<String> known = WellKnown.forConda(name);
    known.ifPresent(manifest.translated::add);
    known.ifPresent(each -> found.require(each + specifier, extra, source));
    if (!extra.isEmpty()) {
      return;
    }
    found.condaEntry(source.quote());
    if (name.equals("python")) {
      found.python(specifier);
    } else if (known.isEmpty() && !name.equals("pip")) {
      manifest.leftOut.add(name);
    }
  }

  /** Conda's single "=" matches a prefix, so only a full version is a pin. */
  private static String specifier(@Nullable String operator, @Nullable String version) {
    if (operator == null || version == null || version.contains("|")) {
      return "";
    }
    if (!operator.isEmpty() && !operator.equals("=")) {
      return operator + version;
    }
    String release = version.replaceFirst("\\.?\\*$", "");
    return "==" + release + (version.matches("[^.]+\\.[^.]+\\.[^*]+") ? "" : ".*");
  }
}
