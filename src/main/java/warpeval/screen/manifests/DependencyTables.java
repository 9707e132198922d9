package warpeval.screen.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.ManifestLimits;
import warpeval.screen.manifests.syntax.Trees;

/**
 * Reads the {@code name = constraint} tables of Poetry, Pipenv and pixi as PEP 508 requirements.
 */
final class DependencyTables {
  private static final int MAX_ENTRY = 10_000;
  private static final Pattern PYPI = Pattern.compile("https?://pypi\\.(?:python\\.)?org/.*");
  private static final Pattern CLAUSE =
      Pattern.compile("(\\^|~=?|[<>!=]=*+)?\\s*+((\\d{1,9}(?:\\.\\d{1,9}){0,5})[\\w.*+!-]*)");

  private DependencyTables() {}

  static void readPoetry(ManifestFile file, JsonNode poetry, Declarations found) {
    Map<String, Set<String>> extras = extrasByPackage(poetry.path("extras"));
    poetry
        .path("dependencies")
        .forEachEntry(
            (name, entry) -> {
              Set<String> groups =
                  entry.findPath("optional").asBoolean()
                      ? extras.getOrDefault(Dependency.normalized(name), Set.of("optional"))
                      : Set.of(Declarations.REQUIRED);
              groups.forEach(extra -> declare(file, name, entry, extra, found));
            });
    table(file, poetry.path("dev-dependencies"), "dev", found);
    poetry
        .path("group")
        .forEachEntry((name, group) -> table(file, group.path("dependencies"), name, found));
  }

  static void readPipfile(ManifestFile file, Declarations found) {
    JsonNode root = Trees.toml(file);
    found.packagedAs("Pipenv environment", new Source(file.path(), ""));
    String python = root.at("/requires/python_version").asText();
    found.python(python.matches("3\\.\\d+") ? "==" + python + ".*" : "");
    found.hasOwnIndex |= namesOwnIndex(root.path("source"));
    table(file, root.path("packages"), Declarations.REQUIRED, found);
    table(file, root.path("dev-packages"), "dev", found);
  }

  /** Whether a list of package sources holds one that is not PyPI. */
  static boolean namesOwnIndex(JsonNode sources) {
    return (sources.isArray() ? sources.valueStream() : Stream.of(sources))
        .map(source -> (source.isObject() ? source.path("url") : source).asText())
        .anyMatch(url -> !url.isEmpty() && !PYPI.matcher(url).matches());
  }

  /** A package from a path, a URL or a repository. A required one in the target is read. */
  static void elsewhere(
      ManifestFile file, String name, JsonNode origin, boolean required, Declarations found) {
    JsonNode path = origin.findValue("path");
    if (required && path != null) {
      found.member(file.sibling(path.asText()));
    }
    if (!found.ownNames.contains(Dependency.normalized(name))) {
      found.notFromIndex(name, required);
    }
  }

  static void table(ManifestFile file, JsonNode table, String extra, Declarations found) {
    table.forEachEntry((name, entry) -> declare(file, name, entry, extra, found));
  }

  private static Map<String, Set<String>> extrasByPackage(JsonNode extras) {
    Map<String, Set<String>> byPackage = new HashMap<>();
    extras.forEachEntry(
        (extra, members) -> {
          for (JsonNode member : members) {
            byPackage
                .computeIfAbsent(
                    Dependency.normalized(member.asText()), name -> new LinkedHashSet<>())
                .add(extra);
          }
        });
    return byPackage;
  }

  private static void declare(
      ManifestFile file, String name, JsonNode entry, String extra, Declarations found) {
    if (name.equals("python")) {
      found.python(String.join(",", clauses(ManifestFile.quoted(entry.asText()))));
      return;
    }
    var source = new Source(file.find("", name + " =").place(), ManifestFile.quoted(name));
    if (name.length() + entry.toString().length() > MAX_ENTRY) {
      throw new ManifestLimits.Exceeded(MAX_ENTRY + " characters in an entry");
    }
    for (JsonNode choice : entry.isArray() ? entry : List.of(entry)) {
      if (Stream.of("git", "path", "url", "file").anyMatch(choice::has)
          || (choice.has("index")
              && !choice.path("index").asText().equals("pypi")
              && !WellKnown.has(Dependency.normalized(name)))) {
        elsewhere(file, name, choice, extra.isEmpty(), found);
        continue;
      }
      String extras =
          choice
              .path("extras")
              .valueStream()
              .map(JsonNode::asText)
              .collect(Collectors.joining(","));
      JsonNode version = choice.isObject() ? choice.path("version") : choice;
      String specifier = String.join(",", clauses(version.asText()));
      found.require(name + "[" + extras + "]" + specifier + ";" + marker(choice), extra, source);
    }
  }

  private static String marker(JsonNode choice) {
    var tests = new ArrayList<String>();
    for (String clause : clauses(choice.path("python").asText())) {
      tests.add(clause.replaceFirst("^([<>=!~]+)(.*)", "python_version $1 '$2'"));
    }
    if (choice.has("platform")) {
      tests.add("sys_platform == '" + choice.path("platform").asText() + "'");
    }
    if (choice.has("markers")) {
      tests.add("(" + choice.path("markers").asText() + ")");
    }
    return String.join(" and ", tests);
  }

  /** PEP 440 has no "or", so a union of ranges is left unconstrained. */
  private static List<String> clauses(String constraint) {
    var clauses = new ArrayList<String>();
    Matcher clause =
        CLAUSE.matcher(constraint.contains("|") ? "" : constraint.replaceAll("\\s+", " "));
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
