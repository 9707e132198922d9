package warpeval.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads text as people save it: UTF-8, UTF-16 or Windows-1252. Nothing else chooses an encoding.
 */
public final class TextFiles {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final String BOM = "\uFEFF";
  private static final int MOST_MIB = 32;

  private TextFiles() {}

  /** Reads a file that the user named; {@code role} says what it was given as. */
  public static String read(Path file, String role) {
    return read(file, role, MOST_MIB);
  }

  public static String read(Path file, String role, int mostMib) {
    if (!Files.isRegularFile(file)) {
      throw new UserError(role + " " + file + " is not a file. Check the path.");
    }
    return decode(bytes(file, role, mostMib));
  }

  /** Also reads a pipe, whose size is not known before. */
  public static byte[] bytes(Path file, String role, int mostMib) {
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] bytes = stream.readNBytes(mostMib << 20);
      if (stream.read() >= 0) {
        throw new UserError(
            "%s %s is larger than %d MiB. Check that it is the right file."
                .formatted(role, file, mostMib));
      }
      return bytes;
    } catch (IOException e) {
      throw new UserError(role + " " + file + " cannot be read. Check its permissions.", e);
    }
  }

  /** The text without a byte order mark, and with LF at the end of every line. */
  public static String decode(byte[] bytes) {
    String text = new String(bytes, charset(bytes, true));
    return text.substring(text.startsWith(BOM) ? 1 : 0).replace("\r\n", "\n").replace('\r', '\n');
  }

  /** For a stream that is too large to hold, and starts with {@code head}. Line ends stay. */
  public static Reader reader(InputStream bytes, byte[] head) throws IOException {
    Charset charset = charset(head, false);
    var reader = new InputStreamReader(bytes, charset);
    if (new String(head, charset).startsWith(BOM)) {
      reader.read();
    }
    return reader;
  }

  /** A fixed rule, since the libraries that guess take a short file for Greek or Chinese. */
  private static Charset charset(byte[] start, boolean whole) {
    String first = new String(start, 0, Math.min(2, start.length), ISO_8859_1);
    if (first.matches("\\xFF\\xFE|[^\\x00]\\x00")) {
      return UTF_16LE;
    }
    if (first.matches("\\xFE\\xFF|\\x00[^\\x00]")) {
      return UTF_16BE;
    }
    CoderResult asUtf8 =
        UTF_8.newDecoder().decode(ByteBuffer.wrap(start), CharBuffer.allocate(start.length), whole);
    return asUtf8.isError() ? WINDOWS : UTF_8;
  }

  /** One of the tool's own files, from beside a class. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream data = requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(data.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
