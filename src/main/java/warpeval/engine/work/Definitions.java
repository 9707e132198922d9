package warpeval.engine.work;

import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import warpeval.protocol.target.Seam;
import warpeval.repo.SourceTree;
import warpeval.screen.model.reading.ModuleReader;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Parser;
import warpeval.screen.syntax.SourceText;
import warpeval.screen.syntax.SyntaxProblem;
import warpeval.verdict.Definition;

/** Finds functions of the target by reading. */
public final class Definitions {
  private Definitions() {}

  public static Definition of(SourceTree tree, Seam seam) {
    return all(tree, seam.path(), seam.symbol()).stream()
        .min(Comparator.comparingInt(each -> Math.abs(each.line() - seam.line())))
        .orElseThrow();
  }

  /** The last definition of {@code PATH::FUNCTION}. */
  public static Optional<Definition> named(SourceTree tree, String id) {
    List<String> parts = List.of(id.split("::", 2));
    return tree.paths().contains(parts.get(0))
        ? all(tree, parts.get(0), parts.get(1)).stream().reduce((earlier, later) -> later)
        : Optional.empty();
  }

  /**
   * For each line of a file: the outermost function or method that holds it, or else the narrowest
   * loop or cell that can be a seam.
   */
  public static IntFunction<Optional<Seam>> in(SourceTree tree, String path) {
    List<ModuleReader.Definition> definitions = definitionsIn(tree, path);
    return line ->
        definitions.stream()
            .filter(each -> firstLine(each.node()) <= line && line <= each.node().endLine())
            .max(Comparator.comparingInt(each -> each.node().line()))
            .map(each -> new Seam(path, each.symbol(), each.node().line(), null));
  }

  private static List<ModuleReader.Definition> definitionsIn(SourceTree tree, String path) {
    if (!path.matches("(?is).*\\.(pyw?|ipynb)") || !tree.paths().contains(path)) {
      return List.of();
    }
    try {
      return ModuleReader.definitions(new Parser().parse(text(tree, path)).module());
    } catch (SyntaxProblem | UncheckedIOException unreadable) {
      return List.of();
    }
  }

  /** The seam's lines, decorators included. */
  public static List<String> source(SourceTree tree, Seam seam) {
    Definition definition = of(tree, seam);
    return text(tree, seam.path()).lines().subList(definition.first() - 1, definition.last());
  }

  private static SourceText text(SourceTree tree, String path) {
    return SourceText.of(path, tree.read(path));
  }

  private static List<Definition> all(SourceTree tree, String path, String symbol) {
    return definitionsIn(tree, path).stream()
        .filter(each -> each.symbol().equals(symbol))
        .map(ModuleReader.Definition::node)
        .map(
            function ->
                new Definition(
                    firstLine(function),
                    function.line(),
                    function.endLine(),
                    function.child(1).children().stream().map(Node::text).toList()))
        .toList();
  }

  private static int firstLine(Node function) {
    Node decorators = function.child(0);
    return decorators.size() > 0 ? decorators.child(0).line() : function.line();
  }
}
