package warpeval.repo.snapshots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import warpeval.io.Disk;
import warpeval.protocol.target.Target;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.Links;
import warpeval.repo.copies.ScratchCopy;
import warpeval.repo.copies.WorkingFiles;
import warpeval.repo.worktree.FileList;
import warpeval.repo.worktree.FileList.Entry;
import warpeval.repo.worktree.FileList.Kind;

/** A working tree as it was when it was pinned, whatever has become of its files since. */
final class DiskSnapshot implements Snapshot {
  private final Path folder;
  private final Target target;
  private final FileList list;
  private final PinnedContent content;
  private final List<String> notices;
  private final List<String> paths;

  DiskSnapshot(
      Path folder, Target target, FileList list, PinnedContent content, List<String> notices) {
    this.folder = folder;
    this.target = target;
    this.list = list;
    this.content = content;
    this.notices = notices;
    paths =
        list.withContent().stream()
            .filter(entry -> entry.kind() != Kind.LINK)
            .map(Entry::path)
            .toList();
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public List<String> notices() {
    return notices;
  }

  @Override
  public Map<String, String> pins() {
    return Map.of();
  }

  @Override
  public void keepIn(Path kept) {
    content.keepIn(kept);
    Disk.writeDurably(Snapshots.listIn(kept), list.text().getBytes(UTF_8));
  }

  @Override
  public List<String> paths() {
    return paths;
  }

  @Override
  public long size(String path) {
    return entry(path).size();
  }

  @Override
  public byte[] read(String path) {
    return content.read(entry(path)).orElseThrow(() -> DiskPins.changed(List.of(path)));
  }

  private Entry entry(String path) {
    return requireNonNull(list.entries().get(path), path);
  }

  @Override
  public void copyTo(ScratchCopy copy) {
    try {
      for (String path : paths) {
        if (!content.copy(entry(path), copy)) {
          throw DiskPins.changed(List.of(path));
        }
      }
      copyUnpinned(copy);
      var links = new Links(folder, copy.folder(), copy);
      for (Entry entry : list.withContent()) {
        if (entry.kind() == Kind.LINK) {
          links.add(entry.path(), Path.of(new String(read(entry.path()), UTF_8)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file that came after the pin, such as a new workload's script, counts as untracked. */
  private void copyUnpinned(ScratchCopy copy) throws IOException {
    new WorkingFiles(folder)
        .copyTo(
            copy,
            copy.folder(),
            path ->
                WorkingFiles.andFolders(path)
                        .filter(above -> list.entries().containsKey(above))
                        .noneMatch(above -> entry(above).hasContent())
                    && !Files.exists(copy.folder().resolve(path), LinkOption.NOFOLLOW_LINKS)
                    && (!list.entries().containsKey(path)
                        || Files.isDirectory(folder.resolve(path), LinkOption.NOFOLLOW_LINKS)));
  }

  @Override
  public void close() {
    content.close();
  }
}
