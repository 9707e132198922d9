package warpeval.screen.model.reading;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import warpeval.screen.model.CallGraph;
import warpeval.screen.model.Library;
import warpeval.screen.model.ModuleModel;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Node;

/** The imports of one file, with relative names made absolute. */
final class Imports {
  final List<String> starred = new ArrayList<>();
  final Set<String> topLevelModules = new HashSet<>();
  boolean seesArrays;
  boolean seesDevices;
  private final String folder;

  Imports(String path) {
    this.folder = path.substring(0, Math.max(0, path.lastIndexOf('/'))).replace('/', '.');
  }

  void bind(Node node, Frame frame) {
    String name = node.text();
    Reference target;
    if (name.startsWith(".")) {
      String full = absolute(name);
      Reference module = Reference.toArrayModule(full.substring(full.lastIndexOf('.') + 1));
      target = module == null ? new Reference(full, Library.OTHER) : module;
    } else {
      target = Reference.to(name);
      int dot = name.indexOf('.');
      topLevelModules.add(dot < 0 ? name : name.substring(0, dot));
    }
    seesArrays |= target.library().hasArrays();
    seesDevices |= target.library().hasDevices();
    if (node.child(0).isName("*")) {
      starred.add(ModuleModel.parentOf(target.name()));
    } else {
      frame.write(node.child(0).text(), Value.of(target), node.line());
    }
  }

  private String absolute(String relative) {
    String base = folder;
    int dots = 1;
    for (; dots < relative.length() && relative.charAt(dots) == '.'; dots++) {
      base = ModuleModel.parentOf(base);
    }
    return CallGraph.member(base, relative.substring(dots));
  }
}
