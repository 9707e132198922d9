package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import warpeval.io.Disk;

/**
 * How the target's own distributions, as they are installed, relate to its source.
 *
 * @param importRoots the folders of the target that they were built from
 * @param built what their build made, such as extensions, by its place in the source
 */
public record InstalledProject(Set<String> importRoots, Map<String, Path> built) {
  public static InstalledProject of(Path python, Set<String> names, List<String> paths) {
    var project = new InstalledProject(new TreeSet<>(), new TreeMap<>());
    new SitePackages(python)
        .roots()
        .flatMap(Distribution::in)
        .filter(each -> names.contains(each.name()))
        .forEach(each -> project.add(each, paths));
    return project;
  }

  private void add(Distribution installed, List<String> paths) {
    List<String> files =
        installed.files().stream()
            .filter(path -> !path.matches(".*(\\.dist-info/.*|\\.pyc|\\.pth)"))
            .toList();
    rootOf(Set.copyOf(files), paths)
        .ifPresent(
            root -> {
              importRoots.add(root);
              files.forEach(path -> built.put(root + path, installed.site().resolve(path)));
              paths.forEach(built::remove);
            });
  }

  /** The folder under which most of the installed modules have their source. */
  private static Optional<String> rootOf(Set<String> installed, List<String> paths) {
    Map<String, Integer> votes = new TreeMap<>();
    for (String path : paths) {
      int start = 0;
      while (start >= 0 && path.endsWith(".py") && !path.startsWith("build/")) {
        if (installed.contains(path.substring(start))) {
          votes.merge(path.substring(0, start), 1, Integer::sum);
        }
        int slash = path.indexOf('/', start);
        start = slash < 0 ? -1 : slash + 1;
      }
    }
    return votes.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }

  /** Links into a copy what it lacks of them. */
  public void complete(Path copy) {
    built.forEach(
        (path, original) -> {
          Path place = copy.resolve(path);
          if (!Files.exists(place, LinkOption.NOFOLLOW_LINKS)
              && Files.exists(original)
              && Disk.real(Disk.nearestExisting(place)).startsWith(Disk.real(copy))) {
            Disk.folder(place.resolveSibling(""));
            Disk.unchecked(() -> Files.createSymbolicLink(place, original));
          }
        });
  }
}
