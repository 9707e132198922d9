package warpeval.engine.work;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.GpuRequest;
import warpeval.engine.messages.InterpreterRequest;
import warpeval.engine.session.Preview;
import warpeval.engine.session.Session;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.HostError;
import warpeval.measure.environments.InstalledProject;
import warpeval.measure.environments.Interpreter;
import warpeval.measure.environments.StaleBuild;
import warpeval.measure.python.FailureCause;
import warpeval.measure.python.PythonSide;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.protocol.target.Dependency;
import warpeval.repo.Snapshot;
import warpeval.repo.WithLocalFiles;
import warpeval.screen.manifests.Manifests;

/** The target's interpreter, made when first needed and extended only as the preview said. */
public final class Environment {
  private final Session session;
  private final Workspace workspace;
  private final Snapshot snapshot;
  private @Nullable Interpreter interpreter;
  private List<String> locked = List.of();
  private Set<String> ownNames = Set.of();
  private WarpRelease.@Nullable Gpu gpu;
  private String platform = "";
  private Map<String, String> installed = Map.of();
  private boolean knowsNode;

  public Environment(Session session, Workspace workspace, Snapshot snapshot) {
    this.session = session;
    this.workspace = workspace;
    this.snapshot = snapshot;
  }

  public Interpreter interpreter() {
    if (interpreter == null) {
      try {
        open();
      } catch (Interpreter.SetupFailed | PythonSide.NoReply failed) {
        interpreter = null;
        throw new FailureAdvice(session.evaluation()).onEnvironment(failed);
      }
    }
    return requireNonNull(interpreter);
  }

  private void open() {
    Setup setup = session.evaluation().setup();
    Path repo = Path.of(session.folder().places().repo());
    Manifests manifests = Manifests.behind(new WithLocalFiles(snapshot, repo), setup);
    ownNames = manifests.ownNames();
    Path python;
    Map<String, Path> left = Map.of();
    if (setup.build() == null) {
      python = Path.of(session.placeholders().reveal(setup.source()));
      Optional<String> changed =
          new StaleBuild(snapshot.paths(), snapshot::read, repo).changedSource(python, ownNames);
      if (changed.isPresent() && plan().get(Plan.Part.BUILD).isEmpty()) {
        throw new FailureAdvice(session.evaluation()).onStaleBuild(changed.get());
      }
    } else {
      var builder = new EnvironmentBuilder(session, workspace, snapshot, manifests);
      python = builder.build(setup, this::warpRequirementAskedOf);
      locked = builder.constraints(setup);
      left = builder.leftInTheProject(setup);
    }
    InstalledProject project = InstalledProject.of(python, ownNames, snapshot.paths());
    project.built().putAll(left);
    interpreter = new Interpreter(workspace, python, setup.build() != null, project);
    interpreter.inheritCaches(session.evaluation().screened().importedPackages());
    describe();
    provideAdded();
    provide(Preview.NUMPY);
    restoreExtras();
  }

  /** A target that needs Warp gets the release that this GPU runs, from the start. */
  private String warpRequirementAskedOf(Path python) {
    interpreter =
        new Interpreter(workspace, python, true, InstalledProject.of(python, Set.of(), List.of()));
    return warpRequirement();
  }

  private void provideAdded() {
    List<String> lacking = plan().added().stream().filter(each -> !satisfies(each)).toList();
    if (!lacking.isEmpty()) {
      try {
        install(lacking);
        lacking.forEach(each -> Disk.write(interpreter().receiptFor(each), each));
      } catch (Interpreter.SetupFailed failed) {
        interpreter = null;
        throw new MissingEvidence(
            Gap.Artifact.ENTRY_POINT,
            String.valueOf(failed.getMessage()),
            Remedy.Option.WITH.remedy());
      }
    }
  }

  /** No version tells whether the packages of an extra, as in {@code dask[array]}, are there. */
  private boolean satisfies(String requirement) {
    return isInRange(requirement)
        && (!requirement.contains("[") || Files.exists(interpreter().receiptFor(requirement)));
  }

  private boolean isInRange(String requirement) {
    String version = installed.get(Dependency.nameIn(requirement));
    return version != null && VersionRange.of(requirement).admits(version);
  }

  /** Earlier commands installed these, and {@code clean} or a crash may have removed them. */
  private void restoreExtras() {
    session.evaluation().all(Event.EnvironmentReady.class).stream()
        .flatMap(ready -> ready.packages().keySet().stream())
        .distinct()
        .filter(name -> !name.equals(WarpRelease.PACKAGE))
        .forEach(this::provideIfApproved);
  }

  public Path scratch() {
    return workspace.scratch();
  }

  public PythonSide python() {
    return new PythonSide(interpreter());
  }

  /** The harness's description of this host and interpreter. */
  public Map<String, Object> fingerprint() {
    interpreter();
    if (workspace.onCluster() && !knowsNode) {
      var node = python().ask(new InterpreterRequest());
      session.recordChange(
          new Event.EnvironmentReady(node.env(), node.packages(), List.copyOf(ownNames)));
      knowsNode = true;
    }
    return ready().env();
  }

  public boolean has(String name) {
    interpreter();
    return ready().packages().containsKey(name);
  }

  /** Installs a package that the preview listed as one that may be needed. False if not now. */
  public boolean provideIfApproved(String name) {
    if (name.equals(WarpRelease.PACKAGE)) {
      return !has(name) && provide(name);
    }
    if (!workspace.authorization().scope().extras().contains(name) || has(name)) {
      return false;
    }
    return Preview.optional(session.evaluation())
        .filter(requirement -> Dependency.nameIn(requirement).equals(name))
        .findFirst()
        .map(this::provide)
        .orElse(false);
  }

  private boolean provide(String requirement) {
    String name = Dependency.nameIn(requirement);
    if (name.equals(WarpRelease.PACKAGE)) {
      provideWarp();
    } else if (!has(name)) {
      install(List.of(requirement));
    }
    return has(name);
  }

  /** Nothing that is installed changes its version, unless it is what was asked for. */
  private void install(List<String> requirements) {
    workspace.say("installing " + String.join(", ", requirements));
    List<String> asked =
        requirements.stream().filter(each -> !isInRange(each)).map(Dependency::nameIn).toList();
    Map<String, String> kept = new TreeMap<>(installed);
    asked.forEach(kept::remove);
    kept.keySet().removeAll(ownNames);
    List<String> later =
        locked.stream().filter(pin -> !installed.containsKey(Dependency.nameIn(pin))).toList();
    interpreter().install(requirements, kept, later);
    describe();
  }

  /** Installs what the workload failed for want of, if the preview listed it. */
  public boolean mends(FailureCause cause) {
    try {
      return new FailureAdvice(session.evaluation())
          .packageFor(cause)
          .map(this::provideIfApproved)
          .orElse(false);
    } catch (Interpreter.SetupFailed unavailable) {
      throw new FailureAdvice(session.evaluation()).onEnvironment(unavailable);
    }
  }

  /** Installs the workload's own program, such as pytest, which the host may have another of. */
  public void provideCommand() {
    interpreter();
    mends(
        new FailureCause(
            FailureCause.Kind.PROGRAM,
            FailureCause.programOf(plan().get(Plan.Part.WORKLOAD).orElseThrow())));
  }

  /** What the driver says where the work is measured, which on a cluster is a node. */
  public WarpRelease.Gpu gpu() {
    if (gpu == null) {
      try {
        gpu = python().ask(new GpuRequest(plan().device()));
      } catch (PythonSide.NoReply brokenDriver) {
        gpu = new WarpRelease.Gpu(null, null);
      }
    }
    return gpu;
  }

  /** Puts Warp and the NVML binding beside an interpreter that lacks them. */
  public void provideWarp() {
    List<String> lacking = new ArrayList<>();
    if (!has(WarpRelease.PACKAGE)) {
      lacking.add(warpRequirement());
    }
    if (!has(Preview.NVML)) {
      lacking.add(Preview.NVML);
    }
    if (lacking.isEmpty()) {
      return;
    }
    // Hosts and interpreters that share a home need not be able to run each other's wheels.
    Path folder =
        session.host().state().path().resolve("packages").resolve(Hashes.brief(platform + lacking));
    if (!Files.isDirectory(folder)) {
      workspace.say("installing " + String.join(" and ", lacking) + ", once for all evaluations");
    }
    try {
      interpreter().share(folder, lacking);
    } catch (Interpreter.SetupFailed failed) {
      throw new HostError(
          "Warp comes from a package index or the bundle's wheels, and "
              + failed.getMessage()
              + ". Put that right, then run `resume`.",
          failed);
    }
    describe();
  }

  public String warpVersion() {
    interpreter();
    return ready().packages().getOrDefault(WarpRelease.PACKAGE, "of no known version");
  }

  private String warpRequirement() {
    return WarpRelease.on(gpu(), WarpRelease.in(workspace.authorization().scope()));
  }

  private void describe() {
    InterpreterRequest.Reply here = python().askHere(new InterpreterRequest());
    platform = here.platform();
    installed = here.packages();
    // On a cluster, this host is not the one that is measured.
    Optional<Event.EnvironmentReady> earlier =
        session.evaluation().last(Event.EnvironmentReady.class);
    session.recordChange(
        new Event.EnvironmentReady(
            workspace.onCluster() && earlier.isPresent() ? earlier.get().env() : here.env(),
            here.packages(),
            List.copyOf(ownNames)));
  }

  public Event.EnvironmentReady ready() {
    return session.evaluation().last(Event.EnvironmentReady.class).orElseThrow();
  }

  private Plan plan() {
    return workspace.authorization().scope().plan();
  }
}
