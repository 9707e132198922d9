package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import warpeval.io.Disk;

/** Tells when an extension that an install would lend was built from other sources. */
public record StaleBuild(List<String> paths, Function<String, byte[]> pinned, Path onDisk) {
  public static final Pattern COMPILED_SOURCE =
      Pattern.compile("(?is).*\\.(?:pyx|pxd|pxi|c|cc|cpp|cxx|h|hpp|cu|cuh|rs|f|f90)");

  /** {@code names} are the target's own distributions. */
  public Optional<String> changedSource(Path python, Set<String> names) {
    return new SitePackages(python)
        .roots()
        .flatMap(Distribution::in)
        .filter(each -> names.contains(each.name()))
        .filter(each -> each.files().stream().anyMatch(file -> file.endsWith(".so")))
        .flatMap(each -> changedSince(each).stream())
        .findFirst();
  }

  private Optional<String> changedSince(Distribution installed) {
    List<String> shipped = installed.files();
    FileTime built = timeOf(installed.info().resolve("RECORD"));
    return paths.stream()
        .filter(COMPILED_SOURCE.asMatchPredicate())
        .filter(
            path ->
                !shipped.stream()
                    .filter(file -> ("/" + path).endsWith("/" + file))
                    .findFirst()
                    .map(file -> holds(installed.site().resolve(file), path))
                    .orElseGet(() -> isOlder(path, built)))
        .findFirst();
  }

  private boolean isOlder(String path, FileTime built) {
    Path file = onDisk.resolve(path);
    return holds(file, path) && timeOf(file).compareTo(built) <= 0;
  }

  private boolean holds(Path file, String path) {
    return Files.isRegularFile(file) && Arrays.equals(Disk.bytes(file), pinned.apply(path));
  }

  private static FileTime timeOf(Path file) {
    return Disk.unchecked(() -> Files.getLastModifiedTime(file));
  }
}
