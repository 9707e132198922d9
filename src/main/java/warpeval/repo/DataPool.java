package warpeval.repo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;

/**
 * One private copy of the target's large data, which every scratch copy links to. A link to the
 * target itself would let a workload overwrite the user's files.
 */
public record DataPool(Path folder) {
  /** Each scratch copy has this much data of its own before the rest is linked. */
  static final long COPIED_BYTES = 16 << 20;

  private static final Pattern CODE =
      Pattern.compile(".*\\.(py|pyi|so|pyd|dll|dylib|o|a)(\\.\\d+)*", Pattern.DOTALL);

  /** Code is always copied: a patch or a build step writes to it. */
  static boolean takes(String path) {
    return !CODE.matcher(path).matches();
  }

  void link(Path original, String path, Path link) throws IOException {
    Path pooled = folder.resolve(path);
    if (!isSame(original, pooled)) {
      Files.createDirectories(pooled.resolveSibling(""));
      Files.deleteIfExists(pooled);
      if (Files.size(original) > Files.getFileStore(folder).getUsableSpace() / 2) {
        Files.createSymbolicLink(link, original);
        return;
      }
      Files.copy(original, pooled, StandardCopyOption.COPY_ATTRIBUTES);
    }
    try {
      Files.createLink(link, pooled);
    } catch (UnsupportedOperationException | IOException noHardLinks) {
      Files.createSymbolicLink(link, pooled);
    }
  }

  /** False too if an earlier run wrote to the pooled file. */
  private static boolean isSame(Path original, Path pooled) throws IOException {
    return Files.exists(pooled)
        && Files.size(pooled) == Files.size(original)
        && Files.getLastModifiedTime(pooled).toMillis()
            == Files.getLastModifiedTime(original).toMillis();
  }
}
