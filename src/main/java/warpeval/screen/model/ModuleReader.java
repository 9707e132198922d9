package warpeval.screen.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Parser;

/** Builds the model of each function in a file. An instance serves one thread. */
public final class ModuleReader {
  /** A function or method that can be a seam, with its {@code function} or {@code Class.method}. */
  public record Definition(String symbol, Node node, @Nullable Node owner) {}

  private final Vocabulary vocabulary = new Vocabulary();

  /** Functions and methods in source order, under whatever {@code if} or {@code try}. */
  public static List<Definition> definitions(Node module) {
    List<Definition> found = new ArrayList<>();
    collect(module, "", null, found);
    return found;
  }

  private static void collect(
      Node node, String prefix, @Nullable Node owner, List<Definition> found) {
    switch (node.kind()) {
      case FUNCTION -> found.add(new Definition(prefix.concat(node.text()), node, owner));
      case CLASS -> collect(node.child(2), prefix.concat(node.text()).concat("."), node, found);
      case BLOCK, BRANCHES, FOR, WHILE -> {
        for (int i = 0; i < node.size(); i++) {
          collect(node.child(i), prefix, owner, found);
        }
      }
      default -> {}
    }
  }

  public ModuleModel read(String path, Parser.Parsed parsed) {
    String name = ModuleModel.nameOf(path);
    List<Definition> definitions = definitions(parsed.module());
    Imports imports = new Imports(path);
    Map<String, Value> globals = new HashMap<>();
    for (Definition definition : definitions) {
      String symbol = definition.symbol();
      String global =
          definition.owner() == null ? symbol : symbol.substring(0, symbol.indexOf('.'));
      globals.put(global, Value.of(new Reference(CallGraph.member(name, global), Library.OTHER)));
    }
    Frame top = new Frame(new FunctionModel(path, "", 0), globals, Map.of());
    new Statements(top, new Expressions(top, vocabulary, name), imports, true)
        .read(parsed.module());
    top.publish(false);
    Map<String, String> aliases = new HashMap<>();
    for (Map.Entry<String, Value> global : globals.entrySet()) {
      Reference reference = global.getValue().reference();
      if (reference != null) {
        aliases.put(global.getKey(), reference.name());
      }
    }

    List<FunctionModel> functions = new ArrayList<>();
    Map<String, Map<String, Value>> attributesOf = new HashMap<>();
    // Constructors say what the attributes hold, so they are read first.
    definitions.sort(
        Comparator.comparing(definition -> !definition.node().text().equals("__init__")));
    for (Definition definition : definitions) {
      String self = ModuleModel.parentOf(CallGraph.member(name, definition.symbol()));
      Map<String, Value> attributes = attributesOf.computeIfAbsent(self, owner -> new HashMap<>());
      FunctionModel function =
          new FunctionModel(path, definition.symbol(), definition.node().line());
      Frame frame = new Frame(function, globals, attributes);
      Expressions expressions = new Expressions(frame, vocabulary, self);
      new Statements(frame, expressions, imports, false).function(definition.node());
      frame.publish(true);
      if (parsed.problem() != null) {
        function.markIncomplete();
      }
      functions.add(function);
    }
    functions.sort(Comparator.comparingInt(FunctionModel::line));
    boolean arraysInReach =
        imports.topLevelModules.stream().anyMatch(module -> Library.of(module).hasArrays());
    functions.forEach(function -> function.arraysInReach = arraysInReach);
    return new ModuleModel(name, functions, aliases, imports.starred, imports.topLevelModules);
  }
}
