package warpeval.engine.work;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.measure.environments.PrivateEnvironment;
import warpeval.measure.environments.StaleBuild;
import warpeval.measure.process.Finished;
import warpeval.measure.python.FailureCause;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;
import warpeval.protocol.target.Dependency;
import warpeval.screen.WorkloadImports;
import warpeval.screen.manifests.WellKnown;

/** Names the cause when the environment or the workload fails, and the options that mend it. */
public record FailureAdvice(Evaluation evaluation) {
  private static final Remedy WORKLOAD = Remedy.Option.WORKLOAD.remedy();
  private static final Remedy INTERPRETER = Remedy.Option.PYTHON.remedy();

  MissingEvidence onEnvironment(RuntimeException failed) {
    Setup setup = evaluation.setup();
    if (setup.build() == null) {
      return lacking(
          "%s, %s, cannot serve, since %s. The tool needs Python %s or later"
              .formatted(
                  setup.source(), setup.kind().words(), failed.getMessage(), Setup.OLDEST_PYTHON),
          python(Setup.PRIVATE),
          INTERPRETER);
    }
    boolean isPython = failed instanceof PrivateEnvironment.NoSuchPython;
    List<Remedy> remedies = new ArrayList<>();
    if (!isPython && setup.kind() != Setup.Kind.PIP && setup.kind() != Setup.Kind.LATEST) {
      remedies.add(python(Setup.BY_PIP));
    }
    if (latestDiffers(isPython)) {
      remedies.add(python(Setup.UNPINNED));
    }
    remedies.add(INTERPRETER);
    return lacking(
        "no private environment could be built, since " + failed.getMessage(),
        remedies.toArray(Remedy[]::new));
  }

  MissingEvidence onStaleBuild(String source) {
    return lacking(
        "%s may have changed since your environment's install of the project compiled it"
            .formatted(Quoting.foreign(source)),
        python(Setup.PRIVATE),
        Remedy.Option.BUILD.remedy());
  }

  private boolean latestDiffers(boolean inPython) {
    Setup.Build present = evaluation.setup().built().orElseThrow();
    return evaluation.setups().stream()
        .filter(each -> each.kind() == Setup.Kind.LATEST)
        .flatMap(each -> each.built().stream())
        .anyMatch(
            latest ->
                inPython ? !latest.python().equals(present.python()) : !latest.equals(present));
  }

  /** The name on the index, where the target declares it or it is well known. */
  Optional<String> packageFor(FailureCause cause) {
    boolean isTopLevel = cause.name().equals(cause.topLevel());
    String plain = Dependency.nameIn(cause.name());
    Optional<String> declared =
        Optional.of(plain).filter(name -> declared().anyMatch(name::equals));
    return switch (cause.kind()) {
      case MODULE ->
          isTopLevel ? WellKnown.providing(cause.name()).or(() -> declared) : Optional.empty();
      case PROGRAM -> declared.or(() -> Optional.of(plain).filter(WellKnown::has));
      default -> Optional.empty();
    };
  }

  private Stream<String> declared() {
    return evaluation.screened().dependencies().stream().map(Dependency::name);
  }

  /** {@code paths} are the target's files. */
  public MissingEvidence onWorkload(FailureCause cause, Finished failed, List<String> paths) {
    String ended =
        "the workload, run from the root of a copy of the target, ended with " + failed.failure();
    Optional<String> home = WorkloadImports.folderHolding(cause.topLevel(), paths);
    return switch (cause.kind()) {
      case MODULE -> {
        boolean isDeclared =
            packageFor(cause).filter(name -> declared().anyMatch(name::equals)).isPresent();
        yield home.isPresent() && !isDeclared
            ? ownModule(cause, home.get(), ended, paths)
            : installed().containsKey(distributionOf(cause))
                ? otherVersion(cause, ended)
                : missingPackage(cause, "imports", failed);
      }
      case PROGRAM ->
          packageFor(cause).filter(name -> !installed().containsKey(name)).isPresent()
              ? missingPackage(cause, "runs", failed)
              : notInstalled("a program that the workload runs was not found", ended, WORKLOAD);
      case METADATA ->
          notInstalled(
              "the distribution " + Quoting.foreign(cause.name()) + " is not installed",
              ended,
              INTERPRETER);
      case MEMBER -> home.isPresent() ? lacking(ended, WORKLOAD) : otherVersion(cause, ended);
      case SYNTAX -> lacking("this Python cannot read the code: " + ended, INTERPRETER);
      case WRITE ->
          lacking(
              "the workload writes to your environment, which this host cannot shield: " + ended,
              python(Setup.PRIVATE));
      case TIMEOUT -> lacking(ended, Remedy.Option.TIMEOUT.remedy(), WORKLOAD);
      case PROBED, OTHER -> lacking(ended, WORKLOAD);
    };
  }

  /** The first run, which wraps nothing, has ended well. */
  public MissingEvidence onLaterRun(Finished failed) {
    return lacking(
        "the workload ran once, and then, with its seams wrapped, ended with "
            + failed.failure()
            + ". If it does not fail now and then by itself, `start --seam` with the function that"
            + " you mean wraps no other",
        Remedy.Option.NONE.remedy());
  }

  private MissingEvidence missingPackage(FailureCause cause, String verb, Finished failed) {
    Optional<String> name = packageFor(cause);
    boolean isRequired =
        evaluation.screened().dependencies().stream()
            .anyMatch(each -> each.extra().isEmpty() && name.equals(Optional.of(each.name())));
    List<Remedy> remedies = new ArrayList<>();
    if (isRequired && isUsers()) {
      remedies.add(python(Setup.PRIVATE));
    }
    remedies.add(name.map(this::adding).orElse(Remedy.Option.WITH.remedy()));
    remedies.add(INTERPRETER);
    return lacking(
        "a package is missing: the workload %s %s, which %s lacks%s. It ended with %s"
            .formatted(
                verb,
                Quoting.foreign(cause.name()),
                isUsers() ? evaluation.setup().source() : "the private environment",
                name.isPresent() ? "" : ", and the name of its package is never guessed",
                failed.failure()),
        remedies.toArray(Remedy[]::new));
  }

  private MissingEvidence ownModule(
      FailureCause cause, String folder, String ended, List<String> paths) {
    String module = Quoting.foreign(cause.name());
    if (cause.name().equals(cause.topLevel())) {
      return notInstalled(
          "the target's %s is not on Python's path, which PYTHONPATH=%s before the command mends"
              .formatted(module, Quoting.shell(folder)),
          ended,
          WORKLOAD);
    }
    boolean mayBeBuilt =
        cause.name().contains("._")
            || paths.stream().anyMatch(StaleBuild.COMPILED_SOURCE.asMatchPredicate());
    return mayBeBuilt
        ? notInstalled(
            "the target's " + module + " has no source, and has not been built",
            ended,
            Remedy.Option.BUILD.remedy())
        : lacking("the target has no module " + module + ": " + ended, WORKLOAD);
  }

  /** A private environment would have the project installed, where the user's has not. */
  private MissingEvidence notInstalled(String why, String ended, Remedy otherwise) {
    boolean installs =
        evaluation.setups().stream()
            .flatMap(each -> each.built().stream())
            .anyMatch(build -> !build.projects().isEmpty());
    return isUsers() && installs
        ? lacking(why + ": " + ended, python(Setup.PRIVATE), otherwise)
        : lacking(why + ": " + ended, otherwise);
  }

  private static String distributionOf(FailureCause cause) {
    return WellKnown.providing(cause.topLevel()).orElse(Dependency.nameIn(cause.topLevel()));
  }

  private MissingEvidence otherVersion(FailureCause cause, String ended) {
    String name = distributionOf(cause);
    String version = installed().get(name);
    if (version == null) {
      return lacking("the code may be written for another Python: " + ended, INTERPRETER, WORKLOAD);
    }
    return lacking(
        "%s %s lacks a name that the code uses: %s".formatted(name, version, ended),
        adding(name + (isLatest(name) ? "<" + seriesOf(version) : "==VERSION")),
        INTERPRETER);
  }

  /** If no lock or pin chose its release, then the name was dropped, and is not yet to come. */
  private boolean isLatest(String name) {
    return evaluation
        .setup()
        .built()
        .filter(build -> build.lock().isEmpty())
        .filter(build -> build.packages().stream().noneMatch(each -> each.startsWith(name + "=")))
        .isPresent();
  }

  /** Most names go with a major release, where a package has had more than one. */
  private static String seriesOf(String version) {
    return version.replaceFirst("^([01]\\.\\d+|\\d+).*", "$1");
  }

  /** The option replaces its earlier values, so they are given again. */
  private Remedy adding(String requirement) {
    return new Remedy(
        Remedy.Option.WITH,
        Stream.concat(
                evaluation.settings().plan().added().stream()
                    .filter(
                        each -> !Dependency.nameIn(each).equals(Dependency.nameIn(requirement))),
                Stream.of(requirement))
            .toList());
  }

  private Map<String, String> installed() {
    return evaluation.last(Event.EnvironmentReady.class).orElseThrow().packages();
  }

  private boolean isUsers() {
    return evaluation.setup().build() == null;
  }

  private static Remedy python(String way) {
    return Remedy.Option.PYTHON.remedy(way);
  }

  private static MissingEvidence lacking(String detail, Remedy... remedies) {
    return new MissingEvidence(Gap.Artifact.ENTRY_POINT, detail, remedies);
  }
}
