package warpeval.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * A run that met a full disk says nothing about the code. Without this check it would be recorded
 * as a patch that fails, or as calls that cannot be saved.
 */
public final class FullDisk {
  private static final Pattern COMPLAINT =
      Pattern.compile("No space left on device|Disk quota exceeded");
  private static final int PROBE_BYTES = 1 << 20;

  private FullDisk() {}

  /** A write finds a quota too, which the file system's free space does not show. */
  public static boolean holds(Path folder) {
    Path probe = folder.resolve("room");
    try {
      Files.delete(Files.write(probe, new byte[PROBE_BYTES]));
      return false;
    } catch (IOException failed) {
      probe.toFile().delete();
      return isNamedIn(String.valueOf(failed.getMessage()));
    }
  }

  public static boolean isNamedIn(String output) {
    return COMPLAINT.matcher(output).find();
  }

  public static HostError at(Object place) {
    return new HostError(
        "A disk is full, at "
            + place
            + ". Finished work is kept. Free some space, as `clean` does, then run `resume`.");
  }
}
