package warpeval.evidence.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import warpeval.io.TextFiles;
import warpeval.io.UserError;

/** One file of evidence, read as a stream as often as needed, whether packed or not. */
public final class Input {
  private static final int HEAD_BYTES = 1 << 18;

  private final Path path;
  private final String name;
  private final HeapBudget allowance;
  private final byte[] head;
  private final String opening;
  private @Nullable JsonOutline outline;
  private boolean cutOff;

  /** {@code name} is how messages cite the file. */
  public Input(Path path, String name, HeapBudget allowance) {
    this.path = path;
    this.name = name;
    this.allowance = allowance;
    if (!Files.isRegularFile(path)) {
      throw error("is not a file. Check the path, and save a pipe's output to a file first.");
    }
    try (InputStream in = bytes()) {
      head = in.readNBytes(HEAD_BYTES);
    } catch (IOException e) {
      throw unreadable(e);
    }
    opening = TextFiles.decode(head);
  }

  public String name() {
    return name;
  }

  /** The first bytes, unpacked, each as one character. */
  public String magic() {
    return new String(head, 0, Math.min(head.length, 32), StandardCharsets.ISO_8859_1);
  }

  /** The first part of the text, to tell the format by. */
  public String opening() {
    return opening;
  }

  public JsonOutline outline() {
    if (outline == null) {
      boolean before = cutOff;
      outline = JsonOutline.of(this);
      cutOff = before;
    }
    return outline;
  }

  public InputStream bytes() throws IOException {
    return Unpacked.open(path, this);
  }

  /** The text, without its byte order mark. */
  public Reader characters() throws IOException {
    return TextFiles.reader(bytes(), head);
  }

  /** Whether the file ended in the middle of something. */
  public boolean isCutOff() {
    return cutOff;
  }

  public void markCutOff() {
    cutOff = true;
  }

  /** Accounts for memory that the importer holds on to. */
  public void keep(long bytes) {
    if (!allowance.take(bytes)) {
      throw error(
          "holds more records than fit in this Java heap. Record a shorter run, or raise the heap"
              + " with JDK_JAVA_OPTIONS=-Xmx8g.");
    }
  }

  /** Accounts for a name and the map entry that holds it. */
  public String keep(String text) {
    keep(200 + 2L * text.length());
    return text;
  }

  /** Accounts for a name that becomes an entry, a span to compare and a stage's cost. */
  public String keepStage(String name) {
    keep(600 + 6L * name.length());
    return name;
  }

  public UserError error(String problem) {
    return new UserError(name + " " + problem);
  }

  public UserError errorAt(long line, String problem) {
    return new UserError(name + ":" + line + ": " + problem);
  }

  public UserError unreadable(IOException cause) {
    return new UserError(
        name
            + (cause instanceof ZipException
                ? " is a damaged gzip file. Copy or pack it again."
                : " cannot be read. Check its permissions."),
        cause);
  }
}
