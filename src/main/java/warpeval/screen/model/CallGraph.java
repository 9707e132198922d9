package warpeval.screen.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Links call sites to the target's own functions, through imports and re-exports. */
public final class CallGraph {
  /** Re-exports can form a cycle. */
  private static final int MAX_HOPS = 6;

  /** The folder that a module is imported from is one of the first few above it. */
  static final int MAX_IMPORT_NAMES = 10;

  /** Modules that all import everything from one another would multiply the work for each call. */
  private static final int MAX_STAR_LOOKUPS = 5_000_000;

  private static final int MAX_REMEMBERED = 100_000;

  private record Resolution(String name, @Nullable FunctionModel function, boolean compiled) {}

  /** Each module under its path, and under each name by which it can be imported. */
  private final Map<String, ModuleModel> modules = new HashMap<>();

  private final Map<String, FunctionModel> functions = new HashMap<>();
  private final Map<String, List<FunctionModel>> methods = new HashMap<>();
  private final Map<String, Resolution> resolved = new HashMap<>();
  private final Set<String> sourceNames = new HashSet<>();
  private final Set<String> packages = new HashSet<>();
  private int starLookups;

  /** {@code paths} names every Python file of the target, those that were not read too. */
  public CallGraph(List<ModuleModel> read, List<String> paths) {
    for (String path : paths) {
      if (path.endsWith("__init__.py")) {
        packages.add(ModuleModel.nameOf(path));
      }
    }
    for (String path : paths) {
      for (String name : importNames(ModuleModel.nameOf(path))) {
        for (String part = name; !part.isEmpty() && sourceNames.add(part); ) {
          part = ModuleModel.parentOf(part);
        }
      }
    }
    for (ModuleModel module : read) {
      modules.put(module.name(), module);
      for (String name : importNames(module.name())) {
        modules.putIfAbsent(name, module);
      }
      for (FunctionModel function : module.functions()) {
        functions.put(member(module.name(), function.symbol()), function);
        int dot = function.symbol().lastIndexOf('.');
        if (dot >= 0) {
          String method = function.symbol().substring(dot + 1);
          methods.computeIfAbsent(method, name -> new ArrayList<>()).add(function);
        }
      }
    }
  }

  public static String member(String module, String name) {
    return module.isEmpty() ? name : module.concat(".").concat(name);
  }

  /** Whether importing this name reaches the target's own code. */
  public boolean isOwn(String module) {
    return sourceNames.contains(module);
  }

  /** Any folder that is not itself a package may be on the import path. */
  private List<String> importNames(String name) {
    List<String> names = new ArrayList<>(List.of(name));
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      if (names.size() == MAX_IMPORT_NAMES || packages.contains(name.substring(0, dot))) {
        break;
      }
      names.add(name.substring(dot + 1));
    }
    return names;
  }

  /** The function that a dotted name leads to, perhaps through re-exports. */
  public @Nullable FunctionModel exported(String name) {
    return resolve(name, 0).function();
  }

  /**
   * The calls of this module that reach an array library through the target's own modules, each
   * with its name in that library. The module must not have been linked.
   */
  public Map<String, String> handedOn(ModuleModel module) {
    Map<String, String> found = new HashMap<>();
    for (FunctionModel function : module.functions()) {
      for (CallSite call : function.structure.calls()) {
        String name = call.target.isEmpty() ? "" : remembered(call.target).name();
        if (!name.equals(call.target) && Library.of(name).hasArrays()) {
          found.put(call.target, name);
        }
      }
    }
    return found;
  }

  /** Swaps functions for a new reading of them, and keeps what has been resolved. */
  public void replace(Map<FunctionModel, FunctionModel> readAgain) {
    UnaryOperator<FunctionModel> current = function -> readAgain.getOrDefault(function, function);
    functions.replaceAll((name, function) -> current.apply(function));
    methods.values().forEach(named -> named.replaceAll(current));
    resolved.replaceAll(
        (name, found) ->
            found.function() == null
                ? found
                : new Resolution(found.name(), current.apply(found.function()), false));
  }

  private Resolution remembered(String name) {
    if (resolved.size() == MAX_REMEMBERED) {
      resolved.clear();
    }
    return resolved.computeIfAbsent(name, unknown -> resolve(unknown, 0));
  }

  public void link(FunctionModel caller) {
    link(caller.structure, FunctionModel::structure);
    if (caller.structure != caller) {
      link(caller, UnaryOperator.identity());
    }
  }

  private void link(FunctionModel caller, UnaryOperator<FunctionModel> reading) {
    for (CallSite call : caller.calls()) {
      if (!call.target.isEmpty()) {
        Resolution resolution = remembered(call.target);
        call.target = resolution.name();
        call.callee = resolution.function();
        call.compiled = resolution.compiled();
      }
      if (call.callee == null && (call.target.isEmpty() || isInherited(caller, call))) {
        call.target = "";
        call.callee = onlyMethodNamed(call.name(), caller);
      }
      call.callee = call.callee == null ? null : reading.apply(call.callee);
    }
  }

  private static boolean isInherited(FunctionModel caller, CallSite call) {
    String owner = ModuleModel.parentOf(caller.symbol());
    return !owner.isEmpty() && ModuleModel.parentOf(call.target).endsWith(owner);
  }

  /** A one-word method could as well belong to any library, unless it is defined close by. */
  private @Nullable FunctionModel onlyMethodNamed(String name, FunctionModel caller) {
    List<FunctionModel> named = methods.get(name);
    FunctionModel only = named != null && named.size() == 1 ? named.get(0) : null;
    return only != null && (name.indexOf('_') >= 0 || only.path().equals(caller.path()))
        ? only
        : null;
  }

  private Resolution resolve(String name, int hops) {
    for (String prefix = name; !prefix.isEmpty() && hops < MAX_HOPS; ) {
      prefix = ModuleModel.parentOf(prefix);
      ModuleModel module = modules.get(prefix);
      if (module != null && !prefix.isEmpty()) {
        return resolveIn(module, name, name.substring(prefix.length() + 1), hops);
      }
    }
    // When the target is itself a package, its files import it by a name that no path shows.
    boolean insidePackage = packages.contains("") && hops == 0;
    String inner = name.substring(name.indexOf('.') + 1);
    FunctionModel function = insidePackage ? resolve(inner, 1).function() : null;
    return new Resolution(name, function, false);
  }

  private Resolution resolveIn(ModuleModel module, String name, String symbol, int hops) {
    String full = member(module.name(), symbol);
    FunctionModel function = functions.get(full);
    if (function != null) {
      return new Resolution(name, function, false);
    }
    int dot = symbol.indexOf('.');
    String head = dot < 0 ? symbol : symbol.substring(0, dot);
    String alias = module.aliases().get(head);
    String own = member(module.name(), head);
    if (alias != null && !alias.equals(own)) {
      return resolve(alias.concat(symbol.substring(head.length())), hops + 1);
    }
    for (String starred : hops < 2 ? module.starImports() : List.<String>of()) {
      if (starLookups == MAX_STAR_LOOKUPS) {
        break;
      }
      starLookups++;
      Resolution found = resolve(member(starred, symbol), hops + 1);
      if (found.function() != null) {
        return found;
      }
    }
    for (String starred : alias == null ? module.starImports() : List.<String>of()) {
      if (Library.of(starred).hasArrays() && !sourceNames.contains(own)) {
        return new Resolution(member(starred, symbol), null, false);
      }
    }
    boolean compiled = dot >= 0 && packages.contains(module.name()) && !sourceNames.contains(own);
    boolean defined = alias != null && !compiled;
    return new Resolution(defined ? "" : name, null, compiled);
  }
}
