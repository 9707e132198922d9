package warpeval.screen.manifests;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.PackageRequirement;

/**
 * The ways in which this host could build the target's environment, best first.
 *
 * @param tools those that the host has
 * @param findsPython whether the host has a Python in a range
 * @param inWorkspace whether the target is a member of a project, which a copy of it lacks
 */
public record PrivateSetups(
    Manifests manifests,
    Imported imported,
    Set<Setup.Kind> tools,
    Predicate<VersionRange> findsPython,
    boolean inWorkspace) {
  /** Each tool by its lock and by its table in pyproject.toml. */
  private static final List<Map.Entry<Setup.Kind, String>> LOCKING =
      List.of(
          Map.entry(Setup.Kind.UV, "uv"),
          Map.entry(Setup.Kind.POETRY, "poetry"),
          Map.entry(Setup.Kind.PDM, "pdm"));

  /**
   * The third-party modules that the target imports.
   *
   * @param surely by the workload's script and what that imports, outside functions
   */
  public record Imported(Collection<String> surely, Collection<String> perhaps) {}

  public List<Setup> all() {
    Stream<Setup> byTools =
        Stream.of(pixi(), locking(), pipenv(), conda())
            .flatMap(Optional::stream)
            .filter(setup -> tools.contains(setup.kind()) && !manifests.isRuledByAScript())
            .filter(setup -> !setup.built().orElseThrow().pythonIsTooOld());
    return Stream.concat(byTools, Stream.of(pip(), latest())).toList();
  }

  private Optional<Setup> pixi() {
    return manifests
        .first(each -> each.kind == ManifestKind.PIXI || each.tools.contains("pixi"))
        .map(
            file ->
                byConda(
                    Setup.Kind.PIXI, file, named("pixi.lock").orElse(""), folders(file.members)));
  }

  private Optional<Setup> conda() {
    return manifests
        .first(each -> each.kind == ManifestKind.CONDA && each.usesCondaNames())
        .or(
            () ->
                Optional.ofNullable(manifests.ruling)
                    .filter(
                        each -> each.kind == ManifestKind.REQUIREMENTS && each.usesCondaNames()))
        .map(file -> byConda(Setup.Kind.CONDA, file, "", projects()));
  }

  private Setup byConda(Setup.Kind kind, Manifest file, String lock, List<String> projects) {
    Set<String> listed =
        file.declared.values().stream().map(Dependency::name).collect(Collectors.toSet());
    boolean byPixi = kind == Setup.Kind.PIXI;
    Stream<String> ofProject =
        (!byPixi
                ? trusted(required())
                : projects.isEmpty() ? Stream.<Dependency>empty() : required().stream())
            .filter(each -> !listed.contains(each.name()))
            .map(Dependency::requirement);
    return new Setup(
        kind,
        file.path,
        new Setup.Build(
            lock,
            file.python,
            true,
            Stream.concat(file.condaEntries.stream(), ofProject).distinct().toList(),
            Stream.concat(quoted(file.passedOn), byPixi ? Stream.empty() : resolvedForProject())
                .distinct()
                .toList(),
            projects,
            ifNeeded(),
            byPixi || file.equals(manifests.ruling)
                ? List.of()
                : leftOut(false, resolvedForProject().toList()),
            manifests.digest()));
  }

  /** A lock says more surely than a table which tool the project uses. */
  private Optional<Setup> locking() {
    if (inWorkspace
        || (manifests.ruling != null
            && !ManifestKind.OF_A_PROJECT.contains(manifests.ruling.kind))) {
      return Optional.empty();
    }
    return manifests
        .first(each -> each.kind == ManifestKind.PYPROJECT)
        .flatMap(
            file ->
                Stream.concat(
                        LOCKING.stream().filter(tool -> lockOf(tool).isPresent()),
                        LOCKING.stream().filter(tool -> file.tools.contains(tool.getValue())))
                    .findFirst()
                    .map(tool -> byTool(tool.getKey(), file, lockOf(tool).orElse(""))));
  }

  private Optional<String> lockOf(Map.Entry<Setup.Kind, String> tool) {
    return named(tool.getValue() + ".lock");
  }

  private Optional<Setup> pipenv() {
    return Optional.ofNullable(manifests.ruling)
        .filter(file -> file.kind == ManifestKind.PIPFILE)
        .map(file -> byTool(Setup.Kind.PIPENV, file, named("pipfile.lock").orElse("")));
  }

  private Setup byTool(Setup.Kind kind, Manifest file, String lock) {
    boolean followed = manifests.lock != null && manifests.lock.path.equals(lock);
    return new Setup(
        kind,
        file.path,
        new Setup.Build(
            lock,
            python(),
            canHave(python()),
            Stream.concat(
                    required().stream().map(each -> followed ? locked(each) : each.requirement()),
                    manifests.found.requiredOffIndex().stream())
                .distinct()
                .toList(),
            quoted(manifests.passedOnByProjects()).toList(),
            kind != Setup.Kind.UV || file.isPackageToUv ? projects() : folders(file.members),
            ifNeeded(),
            List.of(),
            manifests.digest()));
  }

  private Setup pip() {
    Manifest ruling = manifests.ruling;
    boolean asItIs = ruling != null && manifests.isReadByPip();
    List<String> passedOn =
        Stream.concat(
                asItIs ? quoted(requireNonNull(ruling).passedOn) : Stream.empty(),
                resolvedForProject())
            .distinct()
            .toList();
    return new Setup(
        Setup.Kind.PIP,
        ruling == null ? "" : ruling.path,
        new Setup.Build(
            manifests.lock == null || manifests.lock.equals(ruling) ? "" : manifests.lock.path,
            python(),
            canHave(python()),
            ruling == null
                ? wellKnown(imported.surely()).toList()
                : (asItIs ? required().stream() : trusted(required()))
                    .map(PrivateSetups::locked)
                    .distinct()
                    .toList(),
            passedOn,
            projects(),
            ifNeeded(),
            leftOut(asItIs, passedOn),
            manifests.digest()));
  }

  /** For a project whose versions no longer install, or ask for a Python that is too old. */
  private Setup latest() {
    String python = VersionRange.of(python()).from().toString();
    Function<String, String> unpinned = text -> text.replaceFirst("^([^<>=!~;]*)[^;]*", "$1");
    return new Setup(
        Setup.Kind.LATEST,
        manifests.ruling == null ? "" : manifests.ruling.path,
        new Setup.Build(
            "",
            python,
            canHave(python),
            Stream.concat(
                    trusted(required()).map(Dependency::requirement).map(unpinned),
                    wellKnown(imported.surely()))
                .distinct()
                .toList(),
            List.of(),
            projects(),
            ifNeeded().stream().map(unpinned).distinct().toList(),
            leftOut(false, List.of()),
            manifests.digest()));
  }

  private List<Dependency> required() {
    return manifests.dependencies().stream().filter(each -> each.extra().isEmpty()).toList();
  }

  /** A project with an index of its own may mean a package of its own by any name. */
  private Stream<Dependency> trusted(List<Dependency> declared) {
    return declared.stream().filter(this::isTrusted);
  }

  private boolean isTrusted(Dependency declared) {
    return WellKnown.has(declared.name())
        || !(inWorkspace || manifests.mayBePrivate(declared.name()));
  }

  private Stream<String> resolvedForProject() {
    return manifests.leavesNamesToTheIndex() && !inWorkspace && !projects().isEmpty()
        ? quoted(manifests.passedOnByProjects())
        : Stream.empty();
  }

  private List<String> leftOut(boolean pipReadsTheFile, List<String> passedOn) {
    Stream<Source> unread =
        Stream.concat(
            Stream.ofNullable(manifests.ruling).flatMap(file -> file.passedOn.stream()),
            manifests.passedOnByProjects().stream());
    return Stream.of(
            Stream.ofNullable(manifests.ruling).flatMap(file -> file.leftOut.stream()),
            manifests.found.requiredOffIndex().stream(),
            required().stream()
                .filter(each -> !pipReadsTheFile && !isTrusted(each))
                .map(Dependency::name),
            unread.map(Source::quote).filter(entry -> !passedOn.contains(entry)))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private List<String> ifNeeded() {
    Map<String, String> byName = new TreeMap<>();
    trusted(manifests.dependencies())
        .forEach(each -> byName.putIfAbsent(each.name(), locked(each)));
    wellKnown(imported.perhaps()).forEach(name -> byName.putIfAbsent(name, name));
    required().forEach(each -> byName.remove(each.name()));
    return List.copyOf(byName.values());
  }

  private Stream<String> wellKnown(Collection<String> modules) {
    return modules.stream()
        .flatMap(module -> WellKnown.providing(module).stream())
        .filter(name -> !manifests.ownNames().contains(name))
        .filter(name -> !manifests.found.offIndex.containsKey(name))
        .distinct()
        .sorted();
  }

  private static String locked(Dependency declared) {
    return declared.pinned() == null
        ? declared.requirement()
        : PackageRequirement.parse(declared.requirement())
            .map(requirement -> requirement.at(requireNonNull(declared.pinned())))
            .orElse(declared.requirement());
  }

  private static Stream<String> quoted(List<Source> entries) {
    return entries.stream().map(Source::quote).distinct();
  }

  private List<String> projects() {
    return manifests.isRuledByAScript() ? List.of() : folders(manifests.found.projects);
  }

  private static List<String> folders(Set<String> paths) {
    return paths.stream().map(path -> path.isEmpty() ? "." : path).toList();
  }

  /** The release that the developers use, if the host can have it; else the declared range. */
  private String python() {
    String declared =
        Stream.concat(
                Stream.ofNullable(manifests.ruling),
                manifests.found.manifests.stream()
                    .filter(each -> ManifestKind.OF_A_PROJECT.contains(each.kind)))
            .map(each -> each.python)
            .filter(range -> !range.isEmpty())
            .findFirst()
            .orElse("");
    return manifests
        .first(each -> each.kind == ManifestKind.PYTHON_VERSION && !each.python.isEmpty())
        .or(() -> manifests.first(each -> each.usesCondaNames() && each.python.startsWith("==")))
        .map(each -> each.python)
        .filter(
            used ->
                VersionRange.of(declared)
                    .admitsSeries(used.replaceFirst("^==(\\d+\\.?\\d*).*", "$1")))
        .filter(used -> findsPython.test(VersionRange.of(used)))
        .orElse(declared);
  }

  private boolean canHave(String python) {
    return python.isEmpty()
        || tools.contains(Setup.Kind.UV)
        || findsPython.test(VersionRange.of(python));
  }

  private Optional<String> named(String fileName) {
    return manifests.first(each -> each.fileName().equals(fileName)).map(each -> each.path);
  }
}
