package warpeval.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import warpeval.io.Disk;

/**
 * A small file system of its own, which can be filled or made read-only. Mounting it takes root.
 */
public record Volume(Path path) implements AutoCloseable {
  public static Volume mountedAt(Path path) throws IOException, InterruptedException {
    var mount =
        new ProcessBuilder(
            "sh",
            "-c",
            "mount -t tmpfs -o size=128m warp-eval-test \"$0\"",
            Disk.folder(path).toString());
    assumeTrue(mount.start().waitFor() == 0, "a tmpfs cannot be mounted here");
    return new Volume(path);
  }

  public void fill() {
    Programs.run(path, Map.of(), "sh", "-c", "cat /dev/zero >> ballast; true");
  }

  public void free() {
    Disk.delete(path.resolve("ballast"));
  }

  public void makeReadOnly() {
    Programs.run(path.getParent(), Map.of(), "mount", "-o", "remount,ro", path.toString());
  }

  @Override
  public void close() {
    Programs.run(path.getParent(), Map.of(), "umount", "--lazy", path.toString());
  }
}
