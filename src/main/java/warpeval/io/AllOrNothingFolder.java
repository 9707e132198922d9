package warpeval.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A folder that other processes fill. If they are cut short, it is not taken for a whole one. */
public record AllOrNothingFolder(Path folder) {
  /** Removes what was cut short, and says whether there is anything left. */
  public boolean keepIfWhole() {
    if (Files.exists(mark())) {
      Disk.delete(folder);
      Disk.delete(mark());
    }
    return Files.exists(folder);
  }

  public <T> T fill(Supplier<T> work) {
    Disk.write(mark(), "");
    T result = work.get();
    Disk.delete(mark());
    return result;
  }

  private Path mark() {
    return folder.resolveSibling(Disk.name(folder) + ".unfinished");
  }
}
