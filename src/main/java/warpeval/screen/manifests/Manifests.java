package warpeval.screen.manifests;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Hashes;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;

/**
 * What the target's packaging files declare. Nothing in them is run. One of them says what is
 * required: they are never merged, since each may use another index's names.
 */
public final class Manifests {
  private static final String ONLY_LOCKED = "locked";

  final Declarations found;
  final @Nullable Manifest ruling;
  final @Nullable Manifest lock;
  private final List<Dependency> dependencies;

  private Manifests(Declarations found) {
    this.found = found;
    ruling =
        first(Manifest::namesARequirement)
            .or(() -> first(each -> !each.passedOn.isEmpty()))
            .orElse(null);
    boolean byConda = ruling != null && ruling.usesCondaNames();
    Predicate<Manifest> fits =
        each -> !each.pins.isEmpty() && (byConda || !(each.usesCondaNames() || each.isCondaLock()));
    lock =
        first(fits.and(each -> each.kind == ManifestKind.LOCK))
            .or(() -> first(fits.and(each -> each.kind == ManifestKind.REQUIREMENTS)))
            .orElse(null);
    dependencies = settle();
  }

  public static Manifests read(SourceTree tree) {
    return read(tree, List.of());
  }

  /** As they were read when a setup was found. */
  public static Manifests behind(SourceTree tree, Setup setup) {
    boolean isScript = setup.build() != null && setup.source().matches(".*(?<!\\bsetup)\\.py");
    return read(tree, isScript ? List.of(setup.source()) : List.of());
  }

  /** A script that the workload runs may carry a manifest, which outranks the project's. */
  public static Manifests read(SourceTree tree, List<String> scripts) {
    var found = new Declarations(tree);
    scripts.forEach(script -> found.read(ManifestKind.SCRIPT, script));
    ManifestKind.locate(tree.paths()).forEach(each -> found.read(each.kind(), each.path()));
    ManifestKind.unread(tree.paths())
        .forEach(
            path ->
                found.skip(new Source(path, ""), "a kind of manifest that the tool does not know"));
    return new Manifests(found);
  }

  Optional<Manifest> first(Predicate<Manifest> wanted) {
    return found.manifests.stream().filter(wanted).findFirst();
  }

  /** What another manifest requires, and the ruling one does not, counts as optional. */
  private List<Dependency> settle() {
    Map<String, String> locked = lock == null ? Map.of() : lock.soleVersions();
    Set<String> required = new HashSet<>();
    Map<Manifest.Key, Dependency> all = new LinkedHashMap<>();
    for (Manifest manifest :
        Stream.concat(Stream.ofNullable(ruling), found.manifests.stream()).distinct().toList()) {
      for (Map.Entry<Manifest.Key, Dependency> entry : manifest.declared.entrySet()) {
        Dependency each = entry.getValue();
        boolean demoted = each.extra().isEmpty() && !manifest.equals(ruling);
        if (isElsewhere(each.name()) || (demoted && required.contains(each.name()))) {
          continue;
        }
        if (each.extra().isEmpty()) {
          required.add(each.name());
        }
        String version = locked.get(each.name());
        all.putIfAbsent(
            entry.getKey(),
            new Dependency(
                each.name(),
                each.requirement(),
                demoted ? manifest.fileName() : each.extra(),
                each.pinned() == null && admits(each, version) ? version : each.pinned(),
                each.source()));
      }
    }
    List<Dependency> settled = new ArrayList<>(all.values());
    String warp = locked.get(WarpRelease.PACKAGE);
    if (lock != null
        && warp != null
        && settled.stream().noneMatch(each -> each.name().equals(WarpRelease.PACKAGE))) {
      settled.add(
          new Dependency(
              WarpRelease.PACKAGE,
              WarpRelease.PACKAGE + "==" + warp,
              ONLY_LOCKED,
              warp,
              new Source(lock.path, "")));
    }
    return List.copyOf(settled);
  }

  private boolean isElsewhere(String name) {
    return found.ownNames.contains(name) || found.offIndex.containsKey(name);
  }

  private static boolean admits(Dependency declared, @Nullable String version) {
    return version != null && VersionRange.of(declared.requirement()).admits(version);
  }

  public List<Dependency> dependencies() {
    return dependencies;
  }

  /** The names of the target's own distributions. */
  public Set<String> ownNames() {
    return Collections.unmodifiableSet(found.ownNames);
  }

  /** The lock's versions, but for those that a manifest has moved away from since. */
  public List<String> constraints() {
    Map<String, List<Dependency>> required =
        dependencies.stream()
            .filter(each -> each.extra().isEmpty())
            .collect(Collectors.groupingBy(Dependency::name));
    Set<String> sole = lock == null ? Set.of() : lock.soleVersions().keySet();
    return Stream.ofNullable(lock)
        .flatMap(manifest -> manifest.pins.keySet().stream())
        .filter(pin -> !isElsewhere(pin.name()))
        .filter(pin -> sole.contains(pin.name()) || !pin.marker().given("").isEmpty())
        .filter(
            pin ->
                !required.containsKey(pin.name())
                    || required.get(pin.name()).stream().anyMatch(each -> admits(each, pin.pin())))
        .map(pin -> pin.asConstraint(sole.contains(pin.name())))
        .distinct()
        .toList();
  }

  /** What the projects' own files require in ways that only an installer understands. */
  List<Source> passedOnByProjects() {
    return found.manifests.stream()
        .filter(each -> ManifestKind.OF_A_PROJECT.contains(each.kind))
        .flatMap(each -> each.passedOn.stream())
        .toList();
  }

  /**
   * Whether the installer must read the project's metadata, and may take its names to the index.
   */
  public boolean leavesNamesToTheIndex() {
    return !passedOnByProjects().isEmpty()
        && found.projects.size() == 1
        && found.requiredOffIndex().isEmpty()
        && found.manifests.stream()
            .filter(each -> each.kind != ManifestKind.CONDA && each.kind != ManifestKind.PIXI)
            .allMatch(each -> each.leftOut.isEmpty())
        && !found.hasOwnIndex;
  }

  public boolean isRuledByAScript() {
    return ruling != null && ruling.kind == ManifestKind.SCRIPT;
  }

  /** Whether a file that names it has an index of its own. */
  boolean mayBePrivate(String name) {
    return found.hasOwnIndex
        || found.manifests.stream()
            .filter(each -> each.hasOwnIndex)
            .anyMatch(
                each -> each.declared.keySet().stream().anyMatch(key -> key.name().equals(name)));
  }

  /** Whether the ruling file has entries that only pip, reading it, understands. */
  public boolean isReadByPip() {
    return ruling != null
        && ruling.kind == ManifestKind.REQUIREMENTS
        && !ruling.passedOn.isEmpty()
        && !ruling.usesCondaNames()
        && ruling.leftOut.isEmpty();
  }

  public boolean compiles() {
    return found.compiles;
  }

  /** It changes with any file that was read. Scripts are pinned as code. */
  public String digest() {
    Map<String, String> files = new TreeMap<>(found.opened);
    found.manifests.stream()
        .filter(each -> each.kind == ManifestKind.SCRIPT)
        .forEach(each -> files.remove(each.path));
    return Hashes.brief(files.toString());
  }

  public List<Fact> facts() {
    return found.packaging.entrySet().stream()
        .limit(1)
        .map(
            entry ->
                new Fact(
                    FactKey.PACKAGING,
                    entry.getKey(),
                    entry.getValue(),
                    Fact.Standing.OBSERVED,
                    Fact.Rank.REPOSITORY,
                    ""))
        .toList();
  }

  /** Broken and unknown manifests, each with the reason. Those that a limit cut off come first. */
  public List<Source> unreadable() {
    return Stream.concat(found.cutOff.stream(), found.unreadable.stream()).toList();
  }
}
