package warpeval.screen;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.repo.SourceTree;
import warpeval.screen.manifests.PrivateSetups;
import warpeval.screen.manifests.WellKnown;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Parser;
import warpeval.screen.syntax.SourceText;
import warpeval.screen.syntax.SyntaxProblem;

/** What the scripts that a workload names import, directly or through the target's modules. */
public final class WorkloadImports {
  private static final int MOST_FILES = 500;

  private final SourceTree tree;
  private final Set<String> paths;
  private final Set<String> roots = new LinkedHashSet<>(List.of("", "src/"));
  private final List<String> scripts = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> unread = new ArrayDeque<>();
  private final Set<String> surely = new TreeSet<>();
  private final Set<String> perhaps = new TreeSet<>();

  public WorkloadImports(SourceTree tree, String workload) {
    this.tree = tree;
    paths = Set.copyOf(tree.paths());
    String previous = "";
    for (String word : workload.split("[\\s'\";&|]+", -1)) {
      String path = word.startsWith("/") ? word : PathPattern.normalize(word);
      if (exists(path) && (path.endsWith(".py") || SourceText.isNotebook(path))) {
        scripts.add(path);
        roots.add(folderOf(path));
        visit(path);
      } else if (previous.equals("-m")) {
        follow(word + ".__main__", "", surely);
      }
      previous = word;
    }
    var parser = new Parser();
    while (!unread.isEmpty()) {
      read(unread.remove(), parser);
    }
  }

  /** Those with a manifest of their own. */
  public List<String> scriptsWithManifests() {
    return scripts.stream()
        .filter(paths::contains)
        .filter(path -> tree.size(path) <= FileReader.MAX_SOURCE_BYTES)
        .filter(path -> TextFiles.decode(tree.read(path)).lines().anyMatch("# /// script"::equals))
        .toList();
  }

  /** Together with the modules that the rest of the target imports. */
  public PrivateSetups.Imported with(List<String> others) {
    Predicate<String> foreign = module -> folderHolding(module, tree.paths()).isEmpty();
    return new PrivateSetups.Imported(
        surely.stream().filter(foreign).toList(),
        Stream.of(surely, perhaps, others)
            .flatMap(Collection::stream)
            .distinct()
            .filter(module -> WellKnown.providing(module).isPresent())
            .filter(foreign)
            .toList());
  }

  /** The folder of the target that, on Python's path, would give this top-level module. */
  public static Optional<String> folderHolding(String module, List<String> paths) {
    Pattern place =
        Pattern.compile("(.*/)?" + Pattern.quote(module) + "(?:/__init__)?\\.(?:py|pyx)");
    return paths.stream()
        .filter(path -> path.contains(module))
        .map(place::matcher)
        .filter(Matcher::matches)
        .map(found -> requireNonNullElse(found.group(1), ""))
        .filter(folder -> Collections.binarySearch(paths, folder + "__init__.py") < 0)
        .min(Comparator.comparing(String::length))
        .map(folder -> folder.isEmpty() ? "." : folder.substring(0, folder.length() - 1));
  }

  /** A script may lie outside the target, where the workload names it by its absolute path. */
  private boolean exists(String path) {
    return paths.contains(path) || (path.startsWith("/") && new File(path).isFile());
  }

  private void visit(String path) {
    if (seen.size() < MOST_FILES && seen.add(path)) {
      unread.add(path);
    }
  }

  private void read(String path, Parser parser) {
    int most =
        SourceText.isNotebook(path) ? FileReader.MAX_NOTEBOOK_BYTES : FileReader.MAX_SOURCE_BYTES;
    try {
      boolean isOwn = paths.contains(path);
      if ((isOwn ? tree.size(path) : new File(path).length()) <= most) {
        byte[] content = isOwn ? tree.read(path) : Disk.bytes(Path.of(path));
        walk(parser.parse(SourceText.of(path, content)).module(), path, surely);
      }
    } catch (SyntaxProblem | UncheckedIOException unreadable) {
      // Its imports stay unknown, and the first run will name one that is missing.
    }
  }

  private void walk(Node node, String path, Set<String> found) {
    if (node.is(Kind.IMPORT)) {
      follow(node.text(), path, found);
    }
    node.children().forEach(child -> walk(child, path, node.is(Kind.FUNCTION) ? perhaps : found));
  }

  private void follow(String dotted, String importer, Set<String> found) {
    String name = dotted.replaceFirst("^\\.+", "");
    String above = importer;
    for (int dots = dotted.length() - name.length(); dots > 0; dots--) {
      above = folderOf(above.replaceFirst("/$", ""));
    }
    boolean isRelative = !name.equals(dotted);
    boolean isOwn = false;
    for (String root : isRelative ? Set.of(above) : roots) {
      String module = root;
      for (String part : name.split("\\.", -1)) {
        module += part;
        for (String file : List.of(module + ".py", module + "/__init__.py")) {
          if (exists(file)) {
            isOwn = true;
            visit(file);
          }
        }
        module += "/";
      }
    }
    if (!isOwn && !isRelative) {
      found.add(name.replaceFirst("\\..*", ""));
    }
  }

  private static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }
}
