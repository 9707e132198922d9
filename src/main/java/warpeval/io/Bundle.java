package warpeval.io;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/** The templates, scripts and example that ship inside the jar. */
public record Bundle(Path root) {
  public static synchronized Bundle shipped() {
    try {
      URI marker = requireNonNull(Bundle.class.getResource("/bundle/scripts/measure.py")).toURI();
      if (marker.getScheme().equals("jar")) {
        Path jar =
            Path.of(Bundle.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        return new Bundle(Disk.unchecked(() -> FileSystems.newFileSystem(jar)).getPath("/bundle"));
      }
      return new Bundle(Path.of(marker.resolve("..")));
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  public Path path(String relative) {
    return root.resolve(relative);
  }
}
