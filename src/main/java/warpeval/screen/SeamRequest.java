package warpeval.screen;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.io.UserError;
import warpeval.protocol.target.Source;
import warpeval.screen.model.CallGraph;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.ModuleModel;
import warpeval.screen.syntax.SourceText;

/**
 * One {@code --seam}: a file or folder, {@code PATH::SYMBOL}, a dotted name or a bare symbol.
 *
 * @param files the files that its path or module names, or none if it has to be looked for
 * @param symbol empty when it asks for every match in those files
 */
record SeamRequest(String typed, List<String> files, String symbol) {
  private static final int SUGGESTIONS = 5;

  static SeamRequest parse(String typed, List<String> python, ScreenScope scope) {
    String[] parts = typed.strip().split("::|(?<=\\.py|\\.ipynb):", 2);
    String symbol = parts.length == 2 ? parts[1].replace("::", ".") : "";
    String path = PathPattern.normalize(parts[0]);
    List<String> files = filesAt(path, python);
    if (!files.isEmpty()) {
      for (String excluded : files.size() > 1 ? scope.exclude() : List.<String>of()) {
        PathPattern pattern = new PathPattern(excluded);
        files = files.stream().filter(file -> !pattern.matches(file)).toList();
      }
      return new SeamRequest(typed, files, symbol.replace("()", ""));
    }
    if (parts.length == 2
        || path.contains("/")
        || path.endsWith(".py")
        || SourceText.isNotebook(path)
        || path.isEmpty()) {
      throw unknown(typed, "Python file or folder", nearest(path, python, Function.identity()));
    }
    return new SeamRequest(typed, List.of(), path.replace("()", "").replace(':', '.'));
  }

  private static List<String> filesAt(String path, List<String> python) {
    List<String> found = python.stream().filter(file -> file.equals(path)).toList();
    if (found.isEmpty()) {
      found =
          python.stream().filter(file -> path.isEmpty() || file.startsWith(path + "/")).toList();
      // Tests inside a folder are read only if the folder is itself of that kind, or has no more.
      List<String> own =
          found.stream()
              .filter(file -> !FileSelection.isSideCode(file.substring(path.length())))
              .toList();
      found = own.isEmpty() ? found : own;
    }
    if (found.isEmpty() && (path.contains(".") || path.contains("/"))) {
      found =
          python.stream()
              .filter(
                  file ->
                      endsWithPart(file, path, '/')
                          || endsWithPart(ModuleModel.nameOf(file), path, '.'))
              .toList();
    }
    return found;
  }

  /** The function that is meant, if any answers to the name. Of two definitions, the last holds. */
  @Nullable FunctionModel resolve(List<FunctionModel> functions, CallGraph graph) {
    Set<String> within = Set.copyOf(files);
    Map<String, FunctionModel> exact = new TreeMap<>();
    Map<String, FunctionModel> partial = new TreeMap<>();
    for (FunctionModel function : functions) {
      if (within.isEmpty() || within.contains(function.path())) {
        if (function.symbol().equals(symbol)) {
          exact.put(id(function), function);
        } else if (endsWithPart(
            ModuleModel.nameOf(function.path()) + "." + function.symbol(), symbol, '.')) {
          partial.put(id(function), function);
        }
      }
    }
    Map<String, FunctionModel> found = exact.isEmpty() ? partial : exact;
    if (found.size() > 1) {
      List<String> ids = found.keySet().stream().limit(SUGGESTIONS).toList();
      throw new UserError(
          "--seam "
              + typed
              + " fits "
              + found.size()
              + " functions. Name one in full, such as: "
              + String.join(", ", ids));
    }
    return found.isEmpty()
        ? (within.isEmpty() ? graph.exported(symbol) : null)
        : found.values().iterator().next();
  }

  UserError unknown(TargetModel target) {
    Set<String> within = Set.copyOf(files);
    for (Source problem : target.unparsed()) {
      if (within.contains(problem.place())) {
        return new UserError(
            "--seam "
                + typed
                + " cannot be looked for in "
                + problem.place()
                + ", which was "
                + problem.quote()
                + ". Name a function in a file that can be read.");
      }
    }
    List<String> ids =
        target.functions().stream()
            .filter(
                function ->
                    within.isEmpty()
                        || within.contains(function.path())
                        || function.symbol().equals(symbol))
            .map(SeamRequest::id)
            .distinct()
            .toList();
    return unknown(typed, "function", nearest(lastPart(symbol), ids, SeamRequest::lastPart));
  }

  static String id(FunctionModel function) {
    return function.path() + "::" + function.symbol();
  }

  private static UserError unknown(String typed, String kind, List<String> near) {
    String help =
        near.isEmpty()
            ? "Give PATH or PATH::SYMBOL, relative to the target."
            : "Did you mean: " + String.join(", ", near) + "?";
    return new UserError("--seam " + typed + " names no " + kind + " in the target. " + help);
  }

  private static String lastPart(String name) {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf(':')) + 1);
  }

  private static boolean endsWithPart(String whole, String end, char separator) {
    return whole.equals(end) || whole.endsWith(separator + end);
  }

  private static List<String> nearest(
      String wanted, List<String> candidates, Function<String, String> compared) {
    return Spelling.nearest(wanted, candidates, compared).stream().limit(SUGGESTIONS).toList();
  }
}
