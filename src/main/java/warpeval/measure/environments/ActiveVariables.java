package warpeval.measure.environments;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.measure.process.Finished;
import warpeval.measure.process.HostProbes;
import warpeval.measure.workspace.Shield;
import warpeval.measure.workspace.Workspace;

/** The variables that an environment has when it is active, whichever one the shell has. */
record ActiveVariables(Workspace workspace, Shield shield) {
  private static final String SOURCE_SCRIPTS =
      "python=$1 out=$2; shift 2; before=$(\"$python\" -ISc \"$0\"); for each; do . \"$each\" || :;"
          + " done; printf %s \"$before\" | \"$python\" -ISc \"$0\" \"$out\"";

  /** Only what the scripts changed is written down, and none of the user's own values. */
  private static final String COMPARE =
      """
      import json, os, sys
      if len(sys.argv) == 1:
          print(json.dumps(dict(os.environ)))
      else:
          before = json.load(sys.stdin)
          with open(sys.argv[1], "w") as out:
              json.dump({k: v for k, v in os.environ.items() if before.get(k) != v}, out)
      """;

  Map<String, String> of(Path python) {
    Path prefix = ExistingEnvironments.prefixOf(python);
    Map<String, String> variables = new HashMap<>();
    if (ExistingEnvironments.isEnvironment(prefix)) {
      variables.putAll(ProjectTools.pointedAt(prefix));
    }
    if (ExistingEnvironments.isCondas(prefix)
        && !prefix.toString().equals(workspace.userEnvironment().get("CONDA_PREFIX"))) {
      Path state = prefix.resolve("conda-meta/state");
      if (Files.exists(state)) {
        add(Disk.json(state).path("env_vars"), variables);
      }
      runScripts(python, prefix, variables);
    }
    return variables;
  }

  private void runScripts(Path python, Path prefix, Map<String, String> variables) {
    List<String> scripts =
        Disk.list(prefix.resolve("etc/conda/activate.d")).stream()
            .map(Path::toString)
            .filter(file -> file.endsWith(".sh"))
            .sorted()
            .toList();
    if (scripts.isEmpty()) {
      return;
    }
    Path folder = workspace.newRun("activation");
    Path changed = folder.resolve("changed.json");
    String shell =
        HostProbes.find("bash", workspace.userEnvironment())
            .map(Path::toString)
            .orElse(HostProbes.SHELL);
    List<String> command =
        Stream.concat(
                Stream.of(
                    shell, "-c", SOURCE_SCRIPTS, COMPARE, python.toString(), changed.toString()),
                scripts.stream())
            .toList();
    variables.put("PATH", workspace.searchPath("PATH", Stream.of(python.resolveSibling(""))));
    Finished finished =
        workspace.runHere(workspace.job(folder, shield.around(command, folder), folder, variables));
    if (!Files.exists(changed)) {
      throw new Interpreter.SetupFailed("activating the environment failed: " + finished.failure());
    }
    add(Disk.json(changed), variables);
    Disk.delete(changed);
  }

  private static void add(JsonNode values, Map<String, String> variables) {
    values.forEachEntry((name, value) -> variables.put(name, value.asText()));
  }
}
