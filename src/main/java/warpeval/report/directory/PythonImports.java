package warpeval.report.directory;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Disk;

/** Follows the imports of the tool's own Python, which is formatted and so needs no parser. */
final class PythonImports {
  private static final Pattern IMPORT =
      Pattern.compile(
          "^\\s*(?:import ([\\w.]+)|from (\\.*)([\\w.]*) import (\\([^)]*|.*))", Pattern.MULTILINE);

  private final Path scripts;
  private final Set<Path> found = new LinkedHashSet<>();

  private PythonImports(Path scripts) {
    this.scripts = scripts;
  }

  /** The files that a module imports at any depth, from {@code scripts} or from beside itself. */
  static Set<Path> of(Path module, Path scripts) {
    var imports = new PythonImports(scripts);
    imports.follow(module);
    return imports.found;
  }

  private void follow(Path module) {
    Path folder = requireNonNull(module.getParent());
    boolean inPackage = Files.exists(folder.resolve("__init__.py"));
    for (MatchResult statement : IMPORT.matcher(Disk.text(module)).results().toList()) {
      List<Path> roots = inPackage ? List.of(scripts) : List.of(folder, scripts);
      if (statement.group(1) != null) {
        roots.forEach(root -> add(root, statement.group(1)));
        continue;
      }
      int dots = statement.group(2).length();
      for (Path root :
          dots == 0 ? roots : List.of(folder.resolve("../".repeat(dots - 1)).normalize())) {
        // What is imported from a package may be a module of it.
        Stream.of(statement.group(4).split("\\W+"))
            .forEach(name -> add(root, statement.group(3) + "." + name));
      }
    }
  }

  /** Python runs each package on the way to a module. */
  private void add(Path root, String dotted) {
    Path place = root;
    for (String part : Stream.of(dotted.split("\\.")).filter(each -> !each.isEmpty()).toList()) {
      for (Path file : List.of(place.resolve(part + ".py"), place.resolve(part + "/__init__.py"))) {
        if (Files.isRegularFile(file) && found.add(file)) {
          follow(file);
        }
      }
      place = place.resolve(part);
    }
  }
}
