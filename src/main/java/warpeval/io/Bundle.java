package warpeval.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** The templates, scripts and example that ship inside the jar. */
public final class Bundle {
  private static final String MARKER = "scripts/measure.py";

  private Path root;

  public Bundle(Path root) {
    this.root = root;
  }

  public static Bundle shipped() {
    return new Bundle(open());
  }

  public Path path(String relative) {
    return root().resolve(relative);
  }

  /**
   * Java closes the jar for good when a thread that reads it is interrupted, as by a cancelled
   * call.
   */
  public synchronized Path root() {
    if (!root.getFileSystem().equals(FileSystems.getDefault()) && !readable()) {
      root = open();
    }
    return root;
  }

  private boolean readable() {
    try (InputStream in = Files.newInputStream(root.resolve(MARKER))) {
      return in.read() >= 0;
    } catch (IOException closed) {
      return false;
    }
  }

  private static Path open() {
    try {
      URI marker = requireNonNull(Bundle.class.getResource("/bundle/" + MARKER)).toURI();
      if (marker.getScheme().equals("jar")) {
        Path jar =
            Path.of(Bundle.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        return Disk.unchecked(() -> FileSystems.newFileSystem(jar)).getPath("/bundle");
      }
      return Path.of(marker.resolve(".."));
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
