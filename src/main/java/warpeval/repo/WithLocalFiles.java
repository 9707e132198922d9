package warpeval.repo;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import warpeval.io.Disk;

/** A pinned tree, and the files at its root that projects often keep out of git. */
public final class WithLocalFiles implements SourceTree {
  private static final List<String> NAMES =
      List.of(".python-version", "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "uv.toml");

  private final SourceTree pinned;
  private final Path folder;
  private final List<String> local;
  private final List<String> paths;

  public WithLocalFiles(SourceTree pinned, Path folder) {
    this.pinned = pinned;
    this.folder = folder;
    local =
        NAMES.stream()
            .filter(name -> Files.isRegularFile(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
            .filter(name -> Collections.binarySearch(pinned.paths(), name) < 0)
            .toList();
    paths = Stream.concat(pinned.paths().stream(), local.stream()).sorted().toList();
  }

  @Override
  public List<String> paths() {
    return paths;
  }

  @Override
  public long size(String path) {
    return local.contains(path) ? folder.resolve(path).toFile().length() : pinned.size(path);
  }

  @Override
  public byte[] read(String path) {
    return local.contains(path) ? Disk.bytes(folder.resolve(path)) : pinned.read(path);
  }
}
