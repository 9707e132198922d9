package warpeval.solutions;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.solutions.PythonFile.Import;
import warpeval.solutions.PythonFile.Piece;

/** Joins a route, its adapter and the shared definitions that they use into one Python file. */
final class StandaloneFile {
  private static final Set<String> PACKAGES = Set.of("jax", "numpy", "scipy", "torch", "warp");

  private final Function<String, Optional<String>> sharedSource;
  private final Map<String, PythonFile> shared = new LinkedHashMap<>();
  private final Set<Import> imports = new HashSet<>();
  private final Set<String> mentioned = new HashSet<>();

  private StandaloneFile(Function<String, Optional<String>> sharedSource) {
    this.sharedSource = sharedSource;
  }

  /** {@code sharedSource} gives a module's source by its name, if it is one of the recipes' own. */
  static String of(String route, String adapter, Function<String, Optional<String>> sharedSource) {
    return new StandaloneFile(sharedSource)
        .join(PythonFile.parse(route), PythonFile.parse(adapter));
  }

  private String join(PythonFile route, PythonFile adapter) {
    load(route);
    List<Piece> before = sharedPieces();
    load(adapter);
    List<Piece> after = sharedPieces().stream().filter(piece -> !before.contains(piece)).toList();
    Stream.concat(route.pieces().stream(), adapter.pieces().stream())
        .forEach(piece -> mentioned.addAll(piece.mentions()));
    List<Piece> used = used(sharedPieces());

    // The module's options come first, since they apply to the shared kernels too.
    List<Piece> body = new ArrayList<>(route.pieces().subList(0, 1));
    before.stream().filter(used::contains).forEach(body::add);
    body.addAll(route.pieces().subList(1, route.pieces().size()));
    after.stream().filter(used::contains).forEach(body::add);
    body.addAll(adapter.pieces());
    return route.docstring() + "\n" + importLines() + text(body.stream().distinct().toList());
  }

  /** Each shared file comes after those that it imports. */
  private void load(PythonFile file) {
    for (Import each : file.imports()) {
      if (!shared.containsKey(each.from())) {
        sharedSource
            .apply(each.from())
            .map(PythonFile::parse)
            .ifPresentOrElse(
                source -> {
                  load(source);
                  shared.put(each.from(), source);
                },
                () -> imports.add(each));
      }
    }
  }

  private List<Piece> sharedPieces() {
    return shared.values().stream().flatMap(file -> file.pieces().stream()).toList();
  }

  private List<Piece> used(List<Piece> pieces) {
    List<Piece> used = List.of();
    for (int known = -1; known != used.size(); ) {
      known = used.size();
      used =
          pieces.stream()
              .filter(piece -> piece.names().stream().anyMatch(mentioned::contains))
              .toList();
      used.forEach(piece -> mentioned.addAll(piece.mentions()));
    }
    return used;
  }

  private String importLines() {
    Map<Integer, List<Import>> sections =
        imports.stream()
            .filter(each -> section(each) == 0 || mentioned.contains(each.boundName()))
            .collect(
                groupingBy(StandaloneFile::section, TreeMap::new, toCollection(ArrayList::new)));
    return sections.values().stream().map(StandaloneFile::lines).collect(joining("\n"));
  }

  private static int section(Import each) {
    String module = (each.from().isEmpty() ? each.what() : each.from()).replaceFirst("\\W.*", "");
    if (module.equals("__future__")) {
      return 0;
    }
    return PACKAGES.contains(module) ? 2 : 1;
  }

  private static String lines(List<Import> section) {
    var text = new StringBuilder();
    section.stream()
        .collect(
            groupingBy(
                Import::from, TreeMap::new, mapping(Import::what, toCollection(TreeSet::new))))
        .forEach(
            (from, names) ->
                text.append(
                    from.isEmpty()
                        ? "import " + String.join("\nimport ", names) + "\n"
                        : "from " + from + " import " + String.join(", ", names) + "\n"));
    return text.toString();
  }

  private static String text(List<Piece> body) {
    var text = new StringBuilder();
    Set<String> defined = new HashSet<>();
    String gap = "\n";
    for (Piece piece : body) {
      String code = piece.text().strip();
      for (String name : piece.names()) {
        if (!defined.add(name)) {
          throw new IllegalStateException("a route and a shared file both define " + name);
        }
      }
      if (!code.isEmpty()) {
        boolean block = code.matches("(?sm).*^(def|class) .*");
        text.append(block ? "\n\n" : gap).append(code).append('\n');
        gap = block ? "\n\n" : piece.text().endsWith("\n\n") ? "\n" : "";
      }
    }
    return text.toString();
  }
}
