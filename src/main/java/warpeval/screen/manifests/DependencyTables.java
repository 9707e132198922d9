package warpeval.screen.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.Source;

/** Reads the {@code name = constraint} tables of Poetry and Pipenv as PEP 508 requirements. */
final class DependencyTables {
  private static final Pattern CLAUSE =
      Pattern.compile("(\\^|~=?|[<>!=]=*)?\\s*((\\d{1,9}(?:\\.\\d{1,9}){0,5})[\\w.*+!-]*)");

  private DependencyTables() {}

  static void readPoetry(ManifestFile file, JsonNode poetry, Declarations found) {
    poetry
        .path("dependencies")
        .forEachEntry(
            (name, entry) -> {
              for (String extra : extrasOf(name, entry, poetry.path("extras"))) {
                declare(file, name, entry, extra, found);
              }
            });
    table(file, poetry.path("dev-dependencies"), "dev", found);
    poetry
        .path("group")
        .forEachEntry((name, group) -> table(file, group.path("dependencies"), name, found));
  }

  static void readPipfile(ManifestFile file, Declarations found) {
    JsonNode root = file.parse(new TomlMapper());
    found.packagedAs("Pipenv environment", new Source(file.path(), ""));
    table(file, root.path("packages"), Declarations.REQUIRED, found);
    table(file, root.path("dev-packages"), "dev", found);
  }

  private static void table(ManifestFile file, JsonNode table, String extra, Declarations found) {
    table.forEachEntry((name, entry) -> declare(file, name, entry, extra, found));
  }

  private static List<String> extrasOf(String name, JsonNode entry, JsonNode extras) {
    if (!entry.findPath("optional").asBoolean()) {
      return List.of(Declarations.REQUIRED);
    }
    String wanted = Requirement.normalize(name);
    List<String> groups =
        extras
            .propertyStream()
            .filter(
                group ->
                    group
                        .getValue()
                        .valueStream()
                        .anyMatch(member -> Requirement.normalize(member.asText()).equals(wanted)))
            .map(Map.Entry::getKey)
            .toList();
    return groups.isEmpty() ? List.of("optional") : groups;
  }

  private static void declare(
      ManifestFile file, String name, JsonNode entry, String extra, Declarations found) {
    if (name.equals("python")) {
      return;
    }
    Source source = file.find("", name + " =");
    source = new Source(source.place(), name);
    for (JsonNode variant : entry.isArray() ? entry : List.of(entry)) {
      if (Stream.of("git", "path", "url", "file").anyMatch(variant::has)) {
        found.notFromIndex(name, source);
        continue;
      }
      String extras =
          variant
              .path("extras")
              .valueStream()
              .map(JsonNode::asText)
              .collect(Collectors.joining(","));
      JsonNode version = variant.isObject() ? variant.path("version") : variant;
      String specifier = String.join(",", clauses(version.asText()));
      found.require(name + "[" + extras + "]" + specifier + ";" + marker(variant), extra, source);
    }
  }

  private static String marker(JsonNode variant) {
    var tests = new ArrayList<String>();
    for (String clause : clauses(variant.path("python").asText())) {
      tests.add(clause.replaceFirst("^([<>=!~]+)(.*)", "python_version $1 '$2'"));
    }
    if (variant.has("platform")) {
      tests.add("sys_platform == '" + variant.path("platform").asText() + "'");
    }
    if (variant.has("markers")) {
      tests.add("(" + variant.path("markers").asText() + ")");
    }
    return String.join(" and ", tests);
  }

  /** PEP 440 has no "or", so a union of ranges is left unconstrained. */
  private static List<String> clauses(String constraint) {
    var clauses = new ArrayList<String>();
    Matcher clause = CLAUSE.matcher(constraint.contains("|") ? "" : constraint);
    while (clause.find()) {
      String operator = clause.group(1) == null ? "=" : clause.group(1);
      if (operator.equals("^") || operator.equals("~")) {
        clauses.add(">=" + clause.group(2));
        clauses.add("<" + ceiling(operator, clause.group(3)));
      } else {
        clauses.add((operator.equals("=") ? "==" : operator) + clause.group(2));
      }
    }
    return clauses;
  }

  /** A caret holds the first part that is not zero; a tilde holds the minor version. */
  private static String ceiling(String operator, String release) {
    String[] parts = release.split("\\.", -1);
    int held = operator.equals("~") ? Math.min(1, parts.length - 1) : 0;
    while (operator.equals("^") && held < parts.length - 1 && parts[held].equals("0")) {
      held++;
    }
    parts[held] = Integer.toString(Integer.parseInt(parts[held]) + 1);
    return String.join(".", Arrays.copyOf(parts, held + 1));
  }
}
