package warpeval.measure.workspace;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import warpeval.io.Disk;
import warpeval.measure.process.LocalRunner;
import warpeval.measure.process.Runner;
import warpeval.testing.Sandbox;

/** An approved evaluation's lab, with a folder of programs ahead of Slurm's on the path. */
final class Cluster {
  final Sandbox box;
  final Path scratch;
  final Path sweep;
  final List<String> said = new ArrayList<>();
  Consumer<String> listener = message -> {};

  Cluster(Path root) {
    box = new Sandbox(root).withCandidate().withoutProcesses();
    scratch = Disk.folder(box.folder.resolve("scratch"));
    sweep = Disk.folder(scratch.resolve("jobs/b1-stage5.a"));
    box.environment.put("PATH", box.folder.resolve("bin") + ":" + System.getenv("PATH"));
  }

  void program(String name, String script) {
    Path file = box.folder.resolve("bin").resolve(name);
    Disk.write(file, "#!/bin/sh\n" + script + "\n");
    file.toFile().setExecutable(true);
  }

  Workspace workspace(String sbatch) {
    box.start("--sbatch=" + sbatch);
    box.run("authorize");
    return new Workspace(
        box.evaluation().authorization().orElseThrow(),
        new LocalRunner(),
        scratch,
        box.repo,
        box.environment,
        message -> {
          said.add(message);
          listener.accept(message);
        });
  }

  static Runner.Job shell(Workspace workspace, String script) {
    return workspace.job(
        workspace.newRun("step"), List.of("/bin/sh", "-c", script), workspace.scratch(), Map.of());
  }
}
