package warpeval.screen.manifests;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.PackageRequirement;

/** What one packaging file says, with the files and the member projects that it brings in. */
final class Manifest {
  final ManifestKind kind;
  final String path;
  final Map<Key, Dependency> declared = new LinkedHashMap<>();

  /** Exact versions, each perhaps under a marker. */
  final Map<PackageRequirement, Source> pins = new LinkedHashMap<>();

  /** The required entries, as conda or pixi takes them. */
  final List<String> condaEntries = new ArrayList<>();

  /** Required entries that only an installer understands. */
  final List<Source> passedOn = new ArrayList<>();

  /** The names on PyPI that stand for some of those. */
  final Set<String> translated = new HashSet<>();

  final Set<String> leftOut = new LinkedHashSet<>();

  /** The folders of the target's projects that it requires. */
  final Set<String> members = new LinkedHashSet<>();

  /** The tools that it has tables for. */
  final Set<String> tools = new HashSet<>();

  /** uv installs a project only if it says how it is built. */
  boolean isPackageToUv;

  String python = "";
  boolean hasOwnIndex;

  record Key(String name, String extra, String marker) {}

  Manifest(ManifestKind kind, String path) {
    this.kind = kind;
    this.path = path;
  }

  boolean namesARequirement() {
    return usesCondaNames() || declared.values().stream().anyMatch(each -> each.extra().isEmpty());
  }

  boolean requires(String name) {
    return declared.keySet().stream()
        .anyMatch(key -> key.extra().isEmpty() && key.name().equals(name));
  }

  boolean usesCondaNames() {
    return !condaEntries.isEmpty();
  }

  boolean isCondaLock() {
    return fileName().startsWith("conda-lock");
  }

  String fileName() {
    return path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
  }

  /** A lock that forks by platform or Python pins several versions, and so names none. */
  Map<String, String> soleVersions() {
    Map<String, Set<String>> versions = new HashMap<>();
    pins.keySet()
        .forEach(
            pin -> versions.computeIfAbsent(pin.name(), name -> new HashSet<>()).add(pin.pin()));
    Map<String, String> sole = new HashMap<>();
    versions.forEach(
        (name, all) -> {
          if (all.size() == 1) {
            sole.put(name, all.iterator().next());
          }
        });
    return sole;
  }
}
