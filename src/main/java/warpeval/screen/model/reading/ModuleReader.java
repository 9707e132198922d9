package warpeval.screen.model.reading;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallGraph;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Library;
import warpeval.screen.model.ModuleModel;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Signs;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Parser;

/** Builds the model of each function in a file. An instance serves one thread. */
public final class ModuleReader {
  /** A function or method that can be a seam, with its {@code function} or {@code Class.method}. */
  public record Definition(String symbol, Node node, @Nullable Node owner) {}

  private final Vocabulary blind = new Vocabulary(false);
  private final Vocabulary heedful = new Vocabulary(true);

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

  /** {@code handedOn} has the calls that other modules hand on to an array library, once known. */
  public ModuleModel read(String path, Parser.Parsed parsed, Map<String, String> handedOn) {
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
    new StatementReader(top, new Expressions(top, blind, name, handedOn), imports, true)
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
      Function<Vocabulary, Frame> reading =
          vocabulary -> {
            var model = new FunctionModel(path, definition.symbol(), definition.node().line());
            model.arraysInReach = imports.seesArrays || !handedOn.isEmpty();
            model.devicesInReach = imports.seesDevices;
            var frame = new Frame(model, globals, attributes);
            new StatementReader(
                    frame, new Expressions(frame, vocabulary, self, handedOn), imports, false)
                .function(definition.node());
            if (parsed.problem() != null) {
              model.markIncomplete();
            }
            return frame;
          };
      Frame structure = reading.apply(blind);
      FunctionModel function =
          hasKind(structure.function) ? reading.apply(heedful).function : structure.function;
      function.structure = structure.function;
      function.signs = Signs.in(definition.node(), function);
      structure.publish(true);
      functions.add(function);
    }
    functions.sort(Comparator.comparingInt(FunctionModel::line));
    return new ModuleModel(name, functions, aliases, imports.starred, imports.topLevelModules);
  }

  /** Names only say what kind of work a function does, so most need no second reading. */
  private static boolean hasKind(FunctionModel structure) {
    return structure.does(Act.ARITHMETIC)
        || structure.does(Act.INDEX_QUERY)
        || structure.does(Act.MESH_QUERY)
        || (structure.canSeeArrays()
            && (!structure.loops().isEmpty() || structure.does(Act.ARRAY_WORK)));
  }
}
