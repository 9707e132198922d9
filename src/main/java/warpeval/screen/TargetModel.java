package warpeval.screen;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.TextFiles;
import warpeval.protocol.target.Coverage;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;
import warpeval.screen.model.CallGraph;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.ModuleModel;

/**
 * The models of the files in scope, linked to one another.
 *
 * @param unparsed the files that were skipped or read in part
 */
record TargetModel(
    FileSelection files,
    List<ModuleModel> modules,
    List<FunctionModel> functions,
    CallGraph graph,
    List<Source> unparsed) {

  private static final Set<String> STANDARD_LIBRARY = standardLibrary();

  private static final long MAX_CODE_BYTES = 256 << 20;

  /** The rest of the heap is for the file being read, and then for the links between calls. */
  private static final long MAX_MODEL_BYTES = Runtime.getRuntime().maxMemory() / 8 * 3;

  static TargetModel read(SourceTree tree, FileSelection files) {
    return read(tree, files, MAX_MODEL_BYTES);
  }

  static TargetModel read(SourceTree tree, FileSelection files, long maxModelBytes) {
    List<ModuleModel> modules = new ArrayList<>();

    List<Source> unparsed = new ArrayList<>();
    long codeBytes = 0;
    long modelBytes = 0;
    for (List<String> batch : Workers.batches(tree, files.inScope())) {
      if (codeBytes >= MAX_CODE_BYTES || modelBytes >= maxModelBytes) {
        batch.forEach(
            path ->
                unparsed.add(
                    new Source(
                        path, "skipped: past the limit on all code; narrow it with --include")));
        continue;
      }
      for (FileReader.Result result : Workers.map(batch, () -> new FileReader(tree, Map.of()))) {
        codeBytes += result.codeBytes();
        if (result.module() != null) {
          modules.add(result.module());
          modelBytes += result.module().footprint();
        }
        if (result.problem() != null) {
          unparsed.add(result.problem());
        }
      }
    }
    CallGraph graph = new CallGraph(modules, files.python());
    graph.replace(readAgainWithLibraries(tree, modules, graph));
    List<FunctionModel> functions =
        modules.stream().flatMap(module -> module.functions().stream()).toList();
    functions.forEach(graph::link);
    return new TargetModel(files, modules, functions, graph, List.copyOf(unparsed));
  }

  /**
   * Files are read apart, so one that gets its array library from another has not yet seen it.
   * Returns the new model of each function that was read again.
   */
  private static Map<FunctionModel, FunctionModel> readAgainWithLibraries(
      SourceTree tree, List<ModuleModel> modules, CallGraph graph) {
    Map<String, Integer> places = new LinkedHashMap<>();
    Map<String, Map<String, String>> handedOn = new HashMap<>();
    for (int i = 0; i < modules.size(); i++) {
      Map<String, String> calls = graph.handedOn(modules.get(i));
      if (!calls.isEmpty()) {
        String path = modules.get(i).functions().get(0).path();
        places.put(path, i);
        handedOn.put(path, calls);
      }
    }
    Map<FunctionModel, FunctionModel> replaced = new HashMap<>();
    for (List<String> batch : Workers.batches(tree, places.keySet())) {
      List<FileReader.Result> results = Workers.map(batch, () -> new FileReader(tree, handedOn));
      for (int i = 0; i < batch.size(); i++) {
        ModuleModel again = results.get(i).module();
        if (again != null) {
          List<FunctionModel> before =
              modules.set(requireNonNull(places.get(batch.get(i))), again).functions();
          // The counts differ only if the file changed between the two reads.
          for (int f = 0; f < Math.min(before.size(), again.functions().size()); f++) {
            replaced.put(before.get(f), again.functions().get(f));
          }
        }
      }
    }
    return replaced;
  }

  /** {@code more} names what was read and then passed over. */
  Coverage coverage(List<Source> more) {
    return new Coverage(
        modules.size(),
        functions.size(),
        files.leftOut().size(),
        Stream.concat(more.stream(), unparsed.stream()).toList(),
        files.unreadLanguages());
  }

  /** Third-party modules, by the number of files that import them. */
  List<String> importedPackages() {
    Map<String, Integer> importers = new TreeMap<>();
    for (ModuleModel module : modules) {
      for (String name : module.imports()) {
        if (!STANDARD_LIBRARY.contains(name) && !graph.isOwn(name)) {
          importers.merge(name, 1, Integer::sum);
        }
      }
    }
    return importers.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Set<String> standardLibrary() {
    return Set.copyOf(
        TextFiles.resource(TargetModel.class, "standard-library.txt").lines().toList());
  }
}
