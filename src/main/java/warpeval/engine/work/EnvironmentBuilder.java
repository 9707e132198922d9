package warpeval.engine.work;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.engine.session.Session;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.measure.environments.ExistingEnvironments;
import warpeval.measure.environments.PrivateEnvironment;
import warpeval.measure.workspace.Shield;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.target.Dependency;
import warpeval.repo.History;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.copies.TreeState;
import warpeval.screen.manifests.Manifests;

/** Builds the private environment that the preview showed, once. */
record EnvironmentBuilder(
    Session session, Workspace workspace, Snapshot snapshot, Manifests manifests) {
  /**
   * Returns its interpreter.
   *
   * @param warp the requirement for Warp on this host's GPU, asked of an interpreter
   */
  Path build(Setup setup, Function<Path, String> warp) {
    var environment = new PrivateEnvironment(workspace, setup);
    if (environment.isBuilt()) {
      return environment.python();
    }
    Setup.Build build = setup.built().orElseThrow();
    if (!build.digest().isEmpty() && !build.digest().equals(manifests.digest())) {
      throw new UserError(
          "A manifest has changed since `start`, and an approval covers only the packages that were"
              + " previewed. Restore it, or run `start` again.");
    }
    workspace.say("building a private environment with " + setup.kind().words());
    Path project = PrivateEnvironment.project(workspace);
    copyTarget(project, environment.shield());
    TreeState before = TreeState.of(project);
    environment.begin();
    environment.fill(forPip(setup, environment, warp));
    Disk.write(
        madeInPlace(),
        Json.pretty(
            TreeState.of(project).files().keySet().stream()
                .filter(path -> !before.files().containsKey(path) && !path.startsWith("build/"))
                .toList()));
    environment.markBuilt();
    return environment.python();
  }

  /** A tool would take the user's own environment, to which the copy links, for its to fill. */
  private void copyTarget(Path project, Shield shield) {
    var copy = new ScratchCopy(project, workspace.scratch(), shield::protect);
    snapshot.copyTo(copy);
    copy.shared().stream()
        .map(project::resolve)
        .filter(link -> Files.isSymbolicLink(link) && leadsToEnvironments(link))
        .forEach(link -> Disk.unchecked(() -> Files.deleteIfExists(link)));
    History.lend(Path.of(session.folder().places().repo()), snapshot.target(), project);
  }

  private static boolean leadsToEnvironments(Path link) {
    return Stream.of("", "default", "envs/default")
        .map(link::resolve)
        .anyMatch(ExistingEnvironments::isEnvironment);
  }

  private PrivateEnvironment.ForPip forPip(
      Setup setup, PrivateEnvironment environment, Function<Path, String> warp) {
    Setup.Build build = setup.built().orElseThrow();
    List<String> requirements = new ArrayList<>();
    if (environment.isByPip()) {
      build.packages().stream().filter(this::isNotReplaced).forEach(requirements::add);
      requirements.addAll(workspace.authorization().scope().plan().added());
      if (requirements.stream().anyMatch(WarpRelease::isNamedBy)) {
        requirements.add(warp.apply(environment.python()));
      }
    } else if (setup.kind() == Setup.Kind.CONDA) {
      manifests.dependencies().stream()
          .filter(
              each -> each.extra().isEmpty() && !each.source().place().startsWith(setup.source()))
          .map(Dependency::requirement)
          .filter(build.packages()::contains)
          .forEach(requirements::add);
    }
    boolean declared = !build.passedOn().isEmpty();
    return new PrivateEnvironment.ForPip(
        requirements,
        constraints(setup),
        declared && manifests.isReadByPip(),
        declared && build.leftOut().isEmpty() && manifests.leavesNamesToTheIndex(),
        manifests.compiles());
  }

  List<String> constraints(Setup setup) {
    return setup.built().filter(build -> !build.lock().isEmpty()).isPresent()
        ? manifests.constraints().stream().filter(this::isNotReplaced).toList()
        : List.of();
  }

  private boolean isNotReplaced(String requirement) {
    return workspace.authorization().scope().plan().added().stream()
        .map(Dependency::nameIn)
        .noneMatch(Dependency.nameIn(requirement)::equals);
  }

  /** What an editable install left beside the source, and pixi's environments, by their paths. */
  Map<String, Path> leftInTheProject(Setup setup) {
    Stream<String> ofPixi =
        setup.kind() == Setup.Kind.PIXI
            ? Stream.of(setup.source().replaceFirst("[^/]*$", ".pixi/envs"))
            : Stream.empty();
    return Stream.concat(Stream.of(Json.as(Disk.json(madeInPlace()), String[].class)), ofPixi)
        .collect(Collectors.toMap(path -> path, PrivateEnvironment.project(workspace)::resolve));
  }

  private Path madeInPlace() {
    return workspace.scratch().resolve("project.made.json");
  }
}
