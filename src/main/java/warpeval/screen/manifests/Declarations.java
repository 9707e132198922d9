package warpeval.screen.manifests;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import warpeval.io.TextFiles;
import warpeval.protocol.Dependency;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Source;
import warpeval.repo.SourceTree;

/** Gathers what the manifests say. Where two declare the same thing, the first one stands. */
final class Declarations {
  static final String REQUIRED = "";

  private static final String WARP = "warp-lang";
  private static final String ONLY_LOCKED = "locked";
  private static final long MAX_BYTES = 8 << 20;
  private static final int MAX_FILES = 400;
  private static final int MAX_ENTRIES = 5000;

  private final SourceTree tree;
  private final Set<String> opened = new HashSet<>();
  private final Map<Key, Dependency> declared = new LinkedHashMap<>();
  private final Map<String, Map<String, Source>> pins = new HashMap<>();
  private final Map<String, Source> packaging = new LinkedHashMap<>();
  private final Set<Source> unreadable = new LinkedHashSet<>();
  private final Set<String> offIndex = new HashSet<>();
  private @Nullable String projectName;

  private record Key(String name, String extra, String marker) {}

  Declarations(SourceTree tree) {
    this.tree = tree;
  }

  /** Hands a file to its reader, once; a file that cannot be read is listed instead. */
  void open(String path, Consumer<ManifestFile> reader) {
    if (!opened.add(path)) {
      return;
    }
    if (Collections.binarySearch(tree.paths(), path) < 0) {
      skip(new Source(path, ""), "is referred to, but is not in the target");
      return;
    }
    try {
      if (opened.size() > MAX_FILES || tree.size(path) > MAX_BYTES) {
        skip(new Source(path, ""), "is past the limit of 400 manifests of 8 MiB each");
      } else {
        reader.accept(new ManifestFile(path, TextFiles.decode(tree.read(path))));
      }
    } catch (UncheckedIOException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      skip(new Source(path, ""), "cannot be read: " + cause);
    }
  }

  void name(String name) {
    if (projectName == null && Requirement.isName(name.strip())) {
      projectName = name.strip();
    }
  }

  void require(String text, String extra, Source source) {
    Requirement requirement = Requirement.parse(text).orElse(null);
    if (requirement == null) {
      skip(source, "is not a plain requirement on an index package");
      return;
    }
    Marker marker = requirement.marker();
    for (String group : marker.extras().isEmpty() ? Set.of(extra) : marker.extras()) {
      String condition = marker.given(group);
      var dependency =
          new Dependency(
              requirement.name(), requirement.with(condition), group, requirement.pin(), source);
      if (declared.size() < MAX_ENTRIES) {
        declared.putIfAbsent(new Key(requirement.name(), group, condition), dependency);
      }
    }
    if (extra.isEmpty() && marker.extras().isEmpty()) {
      pin(text, source);
    }
  }

  /** Notes the version of an exact requirement, without declaring the package. */
  void pin(String text, Source source) {
    Requirement requirement = Requirement.parse(text).orElse(null);
    String version = requirement == null ? null : requirement.pin();
    if (requirement != null && version != null) {
      pins.computeIfAbsent(requirement.name(), name -> new HashMap<>())
          .putIfAbsent(version, source);
    }
  }

  /** An index may hold a stranger's package under this name, so it must never reach pip. */
  void notFromIndex(String name, Source source) {
    offIndex.add(Requirement.normalize(name));
    skip(source, "comes from a path, a URL or a repository");
  }

  void packagedAs(String words, Source source) {
    packaging.putIfAbsent(words, source);
  }

  void skip(Source source, String reason) {
    if (unreadable.size() < MAX_ENTRIES) {
      // A URL or an option can hold a password.
      String entry = source.quote().replaceAll("://[^/\\s]*@", "://");
      unreadable.add(new Source(source.place(), (entry + " " + reason).strip()));
    }
  }

  Manifests result() {
    String self = projectName == null ? "" : Requirement.normalize(projectName);
    var dependencies = new ArrayList<Dependency>();
    for (Dependency entry : declared.values()) {
      if (!entry.name().equals(self) && !offIndex.contains(entry.name())) {
        String pinned = entry.pinned() == null ? soleVersion(entry.name()) : entry.pinned();
        dependencies.add(
            new Dependency(
                entry.name(), entry.requirement(), entry.extra(), pinned, entry.source()));
      }
    }
    if (soleVersion(WARP) != null && dependencies.stream().noneMatch(d -> d.name().equals(WARP))) {
      pins.getOrDefault(WARP, Map.of())
          .forEach(
              (version, source) ->
                  dependencies.add(
                      new Dependency(WARP, WARP + "==" + version, ONLY_LOCKED, version, source)));
    }
    return new Manifests(projectName, List.copyOf(dependencies), facts(), List.copyOf(unreadable));
  }

  /** A lock that forks by platform pins several versions, and so names none. */
  private @Nullable String soleVersion(String name) {
    Set<String> versions = pins.getOrDefault(name, Map.of()).keySet();
    return versions.size() == 1 ? versions.iterator().next() : null;
  }

  private List<Fact> facts() {
    return packaging.entrySet().stream()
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
}
