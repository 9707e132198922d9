package warpeval.repo.copies;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;
import warpeval.io.Disk;

/**
 * One private copy of the target's large data, which every scratch copy links to. A link to the
 * target itself would let a workload overwrite the user's files.
 */
record DataPool(Path folder) {
  /** Each scratch copy has this much data of its own before the rest is linked. */
  static final long COPIED_BYTES = 16 << 20;

  private static final Pattern CODE =
      Pattern.compile(".*\\.(py|pyi|so|pyd|dll|dylib|o|a)(\\.\\d+)*", Pattern.DOTALL);

  /** Code is always copied: a patch or a build step writes to it. */
  static boolean takes(Path file) {
    return !CODE.matcher(Disk.name(file)).matches();
  }

  /** How many bytes it may still take. */
  long room() {
    return Disk.unchecked(() -> Files.getFileStore(Disk.folder(folder)).getUsableSpace() / 2);
  }

  /** False too if an earlier run wrote to the pooled file. */
  boolean holds(Path original) throws IOException {
    Path pooled = ScratchCopy.under(folder, original);
    return Files.exists(pooled)
        && Files.size(pooled) == Files.size(original)
        && Files.getLastModifiedTime(pooled).toMillis()
            == Files.getLastModifiedTime(original).toMillis();
  }

  void link(Path original, Path link) throws IOException {
    Path pooled = ScratchCopy.under(folder, original);
    if (!holds(original)) {
      Files.createDirectories(pooled.resolveSibling(""));
      Files.deleteIfExists(pooled);
      Files.copy(original, pooled, StandardCopyOption.COPY_ATTRIBUTES);
    }
    try {
      Files.createLink(link, pooled);
    } catch (UnsupportedOperationException | IOException noHardLinks) {
      Files.createSymbolicLink(link, pooled);
    }
  }
}
