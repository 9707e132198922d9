package warpeval.repo;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.UserError;

/** Finds the source of installed packages by reading an interpreter's folders. */
public final class InstalledPackages {
  private InstalledPackages() {}

  /** The folders or single files that the names, of imports or of distributions, stand for. */
  public static List<Path> find(List<String> names, @Nullable String python) {
    if (names.isEmpty()) {
      return List.of();
    }
    if (python == null) {
      throw new UserError(
          "--package needs --python, or an active environment, that has "
              + names.get(0)
              + " installed.");
    }
    List<Path> sites = sites(Path.of(python));
    return names.stream().flatMap(name -> named(name, sites, python).stream()).distinct().toList();
  }

  private static List<Path> named(String name, List<Path> sites, String python) {
    return sites.stream()
        .map(
            site ->
                Stream.concat(Stream.of(name), topLevel(site, name))
                    .distinct()
                    .filter(top -> top.matches("\\w+(\\.py)?"))
                    .flatMap(top -> Stream.of(site.resolve(top), site.resolve(top + ".py")))
                    .filter(
                        path ->
                            Files.isDirectory(path)
                                || (Files.isRegularFile(path) && path.toString().endsWith(".py")))
                    .toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                new UserError(
                    "--package "
                        + name
                        + " is not installed under "
                        + python
                        + ". Name its top-level import or its distribution."));
  }

  /** What a distribution's record says it installed Python source into. */
  private static Stream<String> topLevel(Path site, String distribution) {
    String start = distribution.replaceAll("[-_.]+", "_").toLowerCase(Locale.ROOT) + "-";
    return Disk.list(site).stream()
        .filter(
            entry ->
                Disk.name(entry).toLowerCase(Locale.ROOT).startsWith(start)
                    && Files.exists(entry.resolve("RECORD")))
        .flatMap(info -> Disk.text(info.resolve("RECORD")).lines())
        .filter(line -> line.matches("[^,]*\\.py,.*"))
        .map(line -> line.replaceFirst("[/,].*", ""));
  }

  private static List<Path> sites(Path python) {
    Path prefix = python.resolveSibling("..").normalize();
    List<Path> sites =
        Stream.of(prefix.resolve("lib"), prefix.resolve("local/lib"))
            .flatMap(lib -> Disk.list(lib).stream())
            .filter(version -> Disk.name(version).startsWith("python"))
            .flatMap(
                version ->
                    Stream.of(version.resolve("site-packages"), version.resolve("dist-packages")))
            .filter(Files::isDirectory)
            .toList();
    return Stream.concat(sites.stream(), sites.stream().flatMap(InstalledPackages::editable))
        .toList();
  }

  /** An editable install leaves a file that lists its folder. */
  private static Stream<Path> editable(Path site) {
    return Disk.list(site).stream()
        .filter(file -> file.toString().endsWith(".pth"))
        .flatMap(file -> Disk.text(file).lines())
        .filter(line -> line.startsWith("/"))
        .map(line -> Path.of(line.strip()));
  }
}
