package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.io.Disk;

/** The packages that are installed for an interpreter, in the usual place beside it. */
record SitePackages(Path python) {
  boolean has(String name) {
    return roots().anyMatch(root -> Files.isDirectory(root.resolve(name)));
  }

  /** The folders of the packages with a wanted name, and of their subpackages. */
  List<Path> folders(Predicate<String> wanted) {
    return roots()
        .flatMap(root -> Disk.list(root).stream())
        .filter(each -> wanted.test(Disk.name(each)))
        .flatMap(SitePackages::withSubpackages)
        .toList();
  }

  Stream<Path> roots() {
    return Disk.list(python.resolveSibling("../lib").normalize()).stream()
        .map(each -> each.resolve("site-packages"))
        .filter(Files::isReadable);
  }

  private static Stream<Path> withSubpackages(Path folder) {
    boolean isPackage =
        Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
            && Files.isReadable(folder)
            && Files.exists(folder.resolve("__init__.py"));
    return isPackage
        ? Stream.concat(
            Stream.of(folder), Disk.list(folder).stream().flatMap(SitePackages::withSubpackages))
        : Stream.empty();
  }
}
