package warpeval.screen.manifests;

import static java.util.Objects.requireNonNullElse;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.io.Hashes;
import warpeval.io.TextFiles;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.ManifestLimits;
import warpeval.screen.manifests.syntax.Marker;
import warpeval.screen.manifests.syntax.PackageRequirement;

/** Gathers what the manifests say, each apart from the others. */
final class Declarations {
  static final String REQUIRED = "";

  private static final int MAX_LISTED = 5000;
  private static final int MAX_INCLUDE_DEPTH = 50;
  private static final Pattern NAMED_BY_URL =
      Pattern.compile("^([\\w.-]++)(?:\\[.*])?\\s*@|[#&]egg=([\\w.-]+)");
  private static final Pattern INDEX_OPTION =
      Pattern.compile("-[if]|--(?:extra-)?index|--find-links|--no-index");

  final List<Manifest> manifests = new ArrayList<>();
  final Map<String, Source> packaging = new LinkedHashMap<>();
  final Set<Source> unreadable = new LinkedHashSet<>();
  final Set<Source> cutOff = new LinkedHashSet<>();

  /** The target's installable folders, and the names of their distributions. */
  final Set<String> projects = new LinkedHashSet<>();

  final Set<String> ownNames = new LinkedHashSet<>();

  /**
   * Names under which an index may hold a stranger's package, so that they must never reach pip,
   * and whether each is required.
   */
  final Map<String, Boolean> offIndex = new LinkedHashMap<>();

  /** The hash of each file that was read. */
  final Map<String, String> opened = new TreeMap<>();

  /** Whether one is set for the whole project. */
  boolean hasOwnIndex;

  boolean compiles;

  private final SourceTree tree;
  private final ManifestLimits limits = new ManifestLimits();
  private int includeDepth;
  private int declared;

  Declarations(SourceTree tree) {
    this.tree = tree;
  }

  void read(ManifestKind kind, String path) {
    manifests.add(new Manifest(kind, path));
    open(path, kind, file -> kind.read(file, this));
  }

  /** The one that is being read. */
  Manifest manifest() {
    return manifests.get(manifests.size() - 1);
  }

  /** Whether the one that is being read is all that could say what is required. */
  boolean hasNoOther(ManifestKind kind) {
    return manifests.stream().noneMatch(Manifest::namesARequirement)
        && ManifestKind.locate(tree.paths()).stream().filter(each -> each.kind() == kind).count()
            == 1;
  }

  List<String> paths() {
    return tree.paths();
  }

  private boolean exists(String path) {
    return Collections.binarySearch(tree.paths(), path) >= 0;
  }

  /** Hands a file to its reader, once; a file that cannot be read is listed instead. */
  void open(String path, ManifestKind kind, Consumer<ManifestFile> reader) {
    if (!exists(path)) {
      skip(new Source(ManifestFile.quoted(path), ""), "is referred to, but is not in the target");
      return;
    }
    if (opened.putIfAbsent(path, "") != null) {
      return;
    }
    try {
      if (includeDepth++ > MAX_INCLUDE_DEPTH) {
        throw new ManifestLimits.Exceeded(MAX_INCLUDE_DEPTH + " nested includes");
      }
      limits.open(tree.size(path), kind.mostMebibytes());
      String text = TextFiles.decode(tree.read(path));
      opened.put(path, Hashes.of(text));
      reader.accept(new ManifestFile(path, text, limits));
    } catch (ManifestLimits.Exceeded e) {
      cutOff.add(new Source(path, String.valueOf(e.getMessage())));
    } catch (UncheckedIOException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      list(new Source(path, "cannot be read: " + ManifestFile.quoted(cause)));
    } finally {
      includeDepth--;
    }
  }

  /** Reads a project of the target that the manifest requires. False if the folder holds none. */
  boolean member(String folder) {
    limits.entry();
    boolean found = false;
    for (ManifestKind kind : ManifestKind.OF_A_PROJECT) {
      String path = (folder.isEmpty() ? "" : folder + "/") + kind.usualName();
      if (exists(path)) {
        open(path, kind, file -> kind.read(file, this));
        manifest().members.add(folder);
        found = true;
      }
    }
    return found;
  }

  void name(String name) {
    if (PackageRequirement.isName(name.strip())) {
      ownNames.add(Dependency.normalized(name.strip()));
    }
  }

  void installable(ManifestFile file, boolean compiled, Source source) {
    projects.add(file.folder());
    compiles |= compiled;
    packagedAs(compiled ? "package with compiled extensions" : "installable package", source);
  }

  void python(String range) {
    if (manifest().python.isEmpty() && range.length() <= PackageRequirement.MAX_LENGTH) {
      manifest().python = VersionRange.of(range).toString();
    }
  }

  void require(String text, String extra, Source source) {
    PackageRequirement requirement = PackageRequirement.parse(text).orElse(null);
    if (requirement == null || extra.length() > PackageRequirement.MAX_LENGTH) {
      passOn(source, extra);
      return;
    }
    Marker marker = requirement.marker();
    for (String group : marker.extras().isEmpty() ? Set.of(extra) : marker.extras()) {
      limits.entry();
      String condition = marker.given(group);
      var key = new Manifest.Key(requirement.name(), group, condition);
      if (!manifest().declared.containsKey(key) && ++declared > MAX_LISTED) {
        throw new ManifestLimits.Exceeded(MAX_LISTED + " dependencies");
      }
      manifest()
          .declared
          .putIfAbsent(
              key,
              new Dependency(
                  requirement.name(),
                  requirement.with(condition),
                  group,
                  requirement.pin(),
                  source));
    }
    if (extra.isEmpty() && marker.extras().isEmpty()) {
      pin(text, source);
    }
  }

  /** Notes an entry that is no plain requirement. An optional one is never installed. */
  void passOn(Source source, String extra) {
    Matcher named = NAMED_BY_URL.matcher(source.quote());
    if (named.find()) {
      String name = Dependency.normalized(requireNonNullElse(named.group(1), named.group(2)));
      if (!WellKnown.has(name)) {
        notFromIndex(name, manifests.stream().anyMatch(each -> each.requires(name)));
      }
    }
    manifest().hasOwnIndex |= INDEX_OPTION.matcher(source.quote()).lookingAt();
    if (!extra.isEmpty()) {
      skip(source, "is not a plain requirement on an index package");
      return;
    }
    limits.entry();
    manifest().passedOn.add(source);
  }

  /** Notes the version of an exact requirement, without declaring the package. */
  void pin(String text, Source source) {
    limits.entry();
    PackageRequirement.parse(text)
        .filter(requirement -> requirement.pin() != null)
        .ifPresent(requirement -> manifest().pins.putIfAbsent(requirement, source));
  }

  void condaEntry(String entry) {
    limits.entry();
    manifest().condaEntries.add(entry);
  }

  void notFromIndex(String name, boolean required) {
    limits.entry();
    offIndex.merge(ManifestFile.quoted(Dependency.normalized(name)), required, Boolean::logicalOr);
  }

  List<String> requiredOffIndex() {
    return offIndex.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }

  void packagedAs(String words, Source source) {
    packaging.putIfAbsent(words, source);
  }

  void skip(Source source, String reason) {
    limits.entry();
    list(new Source(source.place(), (source.quote() + " " + reason).strip()));
  }

  private void list(Source problem) {
    if (unreadable.size() < MAX_LISTED) {
      unreadable.add(problem);
    }
  }
}
