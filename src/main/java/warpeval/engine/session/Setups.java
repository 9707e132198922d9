package warpeval.engine.session;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.measure.environments.ExistingEnvironments;
import warpeval.measure.environments.ProjectTools;
import warpeval.measure.environments.Pythons;
import warpeval.measure.python.FailureCause;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.state.Event;
import warpeval.repo.InstalledPackages;
import warpeval.repo.Snapshot;
import warpeval.repo.WithLocalFiles;
import warpeval.screen.WorkloadImports;
import warpeval.screen.manifests.Manifests;
import warpeval.screen.manifests.PrivateSetups;

/** Finds, without starting a process, where the target's Python could come from on this host. */
public record Setups(Manifests manifests, Event.SetupsFound found) {
  public static Setups find(
      Host host, Path repo, Snapshot snapshot, Plan plan, List<String> importedPackages) {
    String workload = plan.get(Plan.Part.WORKLOAD).orElse("");
    var imports = new WorkloadImports(snapshot, workload);
    Manifests manifests =
        Manifests.read(new WithLocalFiles(snapshot, repo), imports.scriptsWithManifests());
    Map<String, String> variables = host.environment();
    List<Setup> built =
        new PrivateSetups(
                manifests,
                imports.with(importedPackages),
                new ProjectTools(variables).present(),
                new Pythons(variables)::has,
                isInAWorkspace(repo, snapshot.target().prefix()))
            .all();
    // uv gives a script with a manifest an environment of its own, whichever one there is.
    boolean isolated =
        manifests.isRuledByAScript() && FailureCause.programOf(workload).equals("uv");
    Optional<Setup> existing =
        isolated ? Optional.empty() : new ExistingEnvironments(variables).forTarget(repo);
    return new Setups(
        manifests,
        new Event.SetupsFound(Stream.concat(existing.stream(), built.stream()).toList()));
  }

  /** Whether a project above the target says where some of its packages come from. */
  private static boolean isInAWorkspace(Path repo, String prefix) {
    return Stream.iterate(repo.getParent(), Objects::nonNull, Path::getParent)
        .limit(prefix.chars().filter(next -> next == '/').count())
        .map(folder -> folder.resolve("pyproject.toml"))
        .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
        .anyMatch(file -> TextFiles.decode(Disk.bytes(file)).contains("workspace"));
  }

  /** The folders that {@code --package} names, in the interpreter that will be used. */
  public static List<Path> packages(Host host, Path repo, Plan plan, List<String> names) {
    Optional<String> python =
        plan.get(Plan.Part.PYTHON).isPresent()
            ? plan.interpreter()
            : new ExistingEnvironments(host.environment()).forTarget(repo).map(Setup::source);
    return InstalledPackages.find(names, python.orElse(null));
  }
}
