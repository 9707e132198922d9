package warpeval.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** How a process ended. */
public record Finished(int status, double seconds, Path log) {
  private static final int TAIL_BYTES = 4096;
  private static final int LAST_LINE_LENGTH = 300;

  public boolean ok() {
    return status == 0;
  }

  public String tail() {
    try (var file = new RandomAccessFile(log.toFile(), "r")) {
      byte[] bytes = new byte[(int) Math.min(TAIL_BYTES, file.length())];
      file.seek(file.length() - bytes.length);
      file.readFully(bytes);
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The exit status, the last line of output, and where the rest is. */
  public String failure() {
    String last =
        tail()
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .reduce((earlier, later) -> later)
            .orElse("no output");
    return "exit status %d, %s (log: %s)"
        .formatted(status, last.substring(0, Math.min(last.length(), LAST_LINE_LENGTH)), log);
  }
}
