package warpeval.report.directory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.TextFiles;

/** The Python and the recipes that the drivers in a report's {@code benchmarks/} import. */
record DriverSupport(Path folder, Bundle bundle) {
  private static final String PACKAGE = "warp_eval";

  /** A recipe works only with the harness of its own release, so all parts change together. */
  void provide(@Nullable String recipe, Path spare) {
    Path scripts = bundle.path("scripts");
    Set<Path> shipped = PythonImports.of(scripts.resolve("driver-template.py"), scripts);
    Set<String> parts = new TreeSet<>(Set.of("measure.py", PACKAGE));
    for (Path each : Disk.list(bundle.path("templates/recipes"))) {
      if (Disk.name(each).equals(recipe) || Files.exists(folder.resolve(nameOf(each)))) {
        parts.add(nameOf(each));
        shipped.add(each.resolve("recipe.py"));
        shipped.addAll(PythonImports.of(each.resolve("recipe.py"), scripts));
      }
    }
    if (shipped.stream().anyMatch(this::isKeptInAnotherVersion)) {
      setAside(parts, spare);
    }
    shipped.forEach(file -> Disk.copyOnce(file, folder.resolve(nameOf(file))));
  }

  private String nameOf(Path shipped) {
    return bundle.root().relativize(shipped).toString().replaceFirst("^(scripts|templates)/", "");
  }

  private boolean isKeptInAnotherVersion(Path shipped) {
    Path kept = folder.resolve(nameOf(shipped));
    return Files.exists(kept)
        && !TextFiles.decode(Disk.bytes(kept)).equals(TextFiles.decode(Disk.bytes(shipped)));
  }

  private void setAside(Set<String> parts, Path spare) {
    Disk.list(folder).stream()
        .filter(file -> Disk.name(file).startsWith("driver_"))
        .forEach(driver -> Disk.write(spare.resolve(Disk.name(driver)), Disk.bytes(driver)));
    for (String part : parts) {
      if (Files.exists(folder.resolve(part))) {
        Disk.folder(spare.resolve(part).resolveSibling(""));
        Disk.unchecked(() -> Files.move(folder.resolve(part), spare.resolve(part)));
      }
    }
  }
}
