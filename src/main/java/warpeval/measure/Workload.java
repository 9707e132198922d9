package warpeval.measure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Json;

/** Runs the user's commands in a scratch copy, with seams wrapped from outside. */
public record Workload(
    Interpreter interpreter, Path copy, Map<String, String> variables, Scope scope) {
  /**
   * What every run of one evaluation has in common, whichever seams it watches.
   *
   * @param seams those that the census took in
   * @param window after how many calls of one of them the run is stopped
   */
  public record Scope(List<Site> seams, @Nullable Integer window) {}

  public Workload(Interpreter interpreter, Path copy, Map<String, String> variables) {
    this(interpreter, copy, variables, new Scope(List.of(), null));
  }

  /** Time and memory are taken in separate passes, since watching one disturbs the other. */
  public enum Mode {
    CAPTURE,
    TIME,
    MEMORY,
    FLOOR
  }

  /** A function to wrap, and the folder for its captures. */
  public record Site(String id, String path, String symbol, int line, String store) {}

  public WorkloadRun run(String command, Mode mode, List<Site> sites) {
    String name = mode.name().toLowerCase(Locale.ROOT);
    Path folder = interpreter.lab().newRun("workload-" + name);
    return read(folder, sites, interpreter.lab().run(job(folder, command, mode, sites)));
  }

  /** Prepares a run in its own folder. Nothing in it needs the engine until {@link #read}. */
  public Runner.Job job(Path folder, String command, Mode mode, List<Site> sites) {
    String name = mode.name().toLowerCase(Locale.ROOT);
    Path observations = Disk.folder(folder.resolve("observations"));
    Map<String, ?> request =
        Map.of(
            "mode",
            name,
            "root",
            copy.toString(),
            "seams",
            sites,
            "observations",
            observations.toString());
    Map<String, String> withPass = new HashMap<>(variables);
    withPass.put("WARP_EVAL_PASS", PythonSide.write(folder, "workload", request).toString());
    List<Path> path = new ArrayList<>(importRoots());
    path.add(0, interpreter.lab().tools().resolve("warp_eval/capture/startup"));
    return interpreter.shellJob(folder, command, copy, path, withPass);
  }

  public WorkloadRun read(Path folder, List<Site> sites, Finished finished) {
    List<WorkloadRun.Observation> processes = new ArrayList<>();
    Map<String, Integer> callers = new HashMap<>();
    for (Path file : Disk.list(folder.resolve("observations"))) {
      List<String> parts = List.of(Disk.name(file).split("\\.", -1));
      if (parts.contains("called")) {
        callers.merge(sites.get(Integer.parseInt(parts.get(1))).id(), 1, Integer::sum);
      } else {
        processes.add(Json.as(PythonSide.read(file), WorkloadRun.Observation.class));
      }
    }
    return new WorkloadRun(finished, processes, callers);
  }

  /** Runs a command that judges what the workload left in the copy. */
  public Finished check(String command) {
    return interpreter.shell(
        interpreter.lab().newRun("check"), command, copy, importRoots(), variables);
  }

  /** Ahead of installed packages, so that the copy is what runs. */
  private List<Path> importRoots() {
    Path source = copy.resolve("src");
    boolean sourceLayout =
        Files.isDirectory(source) && !Files.exists(source.resolve("__init__.py"));
    return sourceLayout ? List.of(copy, source) : List.of(copy);
  }
}
