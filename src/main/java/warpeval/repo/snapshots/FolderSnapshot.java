package warpeval.repo.snapshots;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.protocol.target.Target;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.copies.WorkingFiles;

/** A plain folder. The hash of its code files stands in for a commit; its data files may change. */
final class FolderSnapshot implements Snapshot {
  private static final Pattern CODE =
      Pattern.compile(".*\\.(py|ipynb|sh)|(.*/)?(pyproject\\.toml|setup\\.cfg)", Pattern.DOTALL);

  private final Path folder;
  private final List<String> paths;
  private final SortedMap<String, String> pins = new TreeMap<>();

  FolderSnapshot(Path folder) {
    this.folder = folder;
    paths = new WorkingFiles(folder).files();
    pins.putAll(
        paths.parallelStream()
            .filter(CODE.asMatchPredicate())
            .collect(Collectors.toMap(path -> path, path -> Hashes.of(read(path)))));
  }

  @Override
  public Target target() {
    return new Target(Disk.name(folder), Hashes.of(pins.toString()), false, "", List.of(), null);
  }

  @Override
  public List<String> notices() {
    return List.of();
  }

  @Override
  public Map<String, String> pins() {
    return pins;
  }

  @Override
  public List<String> paths() {
    return paths;
  }

  @Override
  public long size(String path) {
    return Disk.unchecked(() -> Files.size(folder.resolve(path)));
  }

  @Override
  public byte[] read(String path) {
    return Disk.bytes(folder.resolve(path));
  }

  @Override
  public void copyTo(ScratchCopy copy) {
    try {
      new WorkingFiles(folder).copyTo(copy, copy.folder(), path -> true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {}
}
