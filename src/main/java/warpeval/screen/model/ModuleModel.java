package warpeval.screen.model;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One file.
 *
 * @param name its path as a dotted name
 * @param aliases the full name of what each global name was imported or assigned from
 * @param starImports the modules whose every name it imports
 * @param imports the top-level modules of its absolute imports
 */
public record ModuleModel(
    String name,
    List<FunctionModel> functions,
    Map<String, String> aliases,
    List<String> starImports,
    Set<String> imports) {

  /** Roughly the bytes that one object of the model takes, without its text. */
  static final int RECORD_BYTES = 80;

  /** Roughly the bytes of heap that it takes once it is in a {@link CallGraph}. */
  public long footprint() {
    long bytes = (long) (RECORD_BYTES + name.length()) * CallGraph.MAX_IMPORT_NAMES;
    for (Collection<String> names :
        List.of(aliases.keySet(), aliases.values(), starImports, imports)) {
      for (String each : names) {
        bytes += RECORD_BYTES + each.length();
      }
    }
    for (FunctionModel function : functions) {
      bytes += function.footprint();
    }
    return bytes;
  }

  /** The dotted name of a file: a package is named for its folder. */
  public static String nameOf(String path) {
    int extension = path.lastIndexOf('.');
    String name = (extension < 0 ? path : path.substring(0, extension)).replace('/', '.');
    return name.endsWith("__init__") ? parentOf(name) : name;
  }

  public static String parentOf(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('.')));
  }
}
