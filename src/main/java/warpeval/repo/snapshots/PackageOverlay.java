package warpeval.repo.snapshots;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.UserError;
import warpeval.protocol.target.Target;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.copies.WorkingFiles;

/** A target with installed packages laid at its root, where a scratch copy imports them first. */
final class PackageOverlay implements Snapshot {
  private final Snapshot base;
  private final List<Path> packages;
  private final SortedMap<String, Path> sources = new TreeMap<>();
  private final List<String> paths;

  PackageOverlay(Snapshot base, List<Path> packages) {
    this.base = base;
    this.packages = packages;
    for (Path installed : packages) {
      String name = Disk.name(installed);
      if (base.paths().stream()
          .anyMatch(path -> path.equals(name) || path.startsWith(name + "/"))) {
        throw new UserError(
            "The target has its own "
                + name
                + ", which is read already. Leave out that --package.");
      }
      if (Files.isDirectory(installed)) {
        new WorkingFiles(installed)
            .files().stream()
                .filter(path -> path.endsWith(".py"))
                .forEach(path -> sources.put(name + "/" + path, installed.resolve(path)));
      } else {
        sources.put(name, installed);
      }
    }
    paths = Stream.concat(base.paths().stream(), sources.keySet().stream()).sorted().toList();
  }

  @Override
  public Target target() {
    Target plain = base.target();
    return new Target(
        plain.name(),
        plain.commit(),
        plain.inGit(),
        plain.prefix(),
        packages.stream().map(Disk::name).toList(),
        plain.base());
  }

  @Override
  public void keepIn(Path kept) {
    base.keepIn(kept);
  }

  @Override
  public List<String> notices() {
    return base.notices();
  }

  @Override
  public Map<String, String> pins() {
    Map<String, String> pins = new TreeMap<>(base.pins());
    sources.keySet().forEach(path -> pins.put(path, Hashes.of(read(path))));
    return pins;
  }

  @Override
  public List<String> paths() {
    return paths;
  }

  @Override
  public long size(String path) {
    Path source = sources.get(path);
    return source == null ? base.size(path) : Disk.unchecked(() -> Files.size(source));
  }

  @Override
  public byte[] read(String path) {
    Path source = sources.get(path);
    return source == null ? base.read(path) : Disk.bytes(source);
  }

  @Override
  public void copyTo(ScratchCopy copy) {
    base.copyTo(copy);
    try {
      for (Path installed : packages) {
        Path place = copy.folder().resolve(Disk.name(installed));
        if (Files.isDirectory(installed)) {
          new WorkingFiles(installed).copyTo(copy, place, path -> true);
        } else {
          Files.copy(installed, place, StandardCopyOption.COPY_ATTRIBUTES);
        }
        // A wheel's extensions find their shared libraries in a folder beside the package.
        for (Path libraries : Disk.list(installed.resolveSibling(""))) {
          Path link = copy.folder().resolve(Disk.name(libraries));
          if (Disk.name(libraries).endsWith(".libs") && !Files.exists(link)) {
            copy.shareInstalled(libraries, link);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    base.close();
  }
}
