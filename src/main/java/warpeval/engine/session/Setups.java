package warpeval.engine.session;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.measure.lab.ExistingEnvironments;
import warpeval.measure.lab.ProjectTools;
import warpeval.measure.lab.Pythons;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.state.Event;
import warpeval.repo.InstalledPackages;
import warpeval.repo.Snapshot;
import warpeval.screen.WorkloadImports;
import warpeval.screen.manifests.Manifests;
import warpeval.screen.manifests.PrivateSetups;

/** Finds, without starting a process, where the target's Python could come from on this host. */
public record Setups(Manifests manifests, Event.SetupsFound found) {
  public static Setups find(
      Host host, Path repo, Snapshot snapshot, Plan plan, List<String> importedPackages) {
    var imports = new WorkloadImports(snapshot, plan.get(Plan.Part.WORKLOAD).orElse(""));
    Manifests manifests = Manifests.read(snapshot, imports.scriptsWithManifests());
    Map<String, String> variables = host.environment();
    List<Setup> built =
        new PrivateSetups(
                manifests,
                imports.with(importedPackages),
                new ProjectTools(variables).present(),
                new Pythons(variables)::has)
            .all();
    Optional<Setup> existing = new ExistingEnvironments(variables).forTarget(repo);
    return new Setups(
        manifests,
        new Event.SetupsFound(Stream.concat(existing.stream(), built.stream()).toList()));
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
