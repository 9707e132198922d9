package warpeval.io;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads text as people really save it. */
public final class TextFiles {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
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

  /** Decodes UTF-8, UTF-16 or Windows-1252, drops a BOM, and ends every line with LF. */
  public static String decode(byte[] bytes) {
    String text = characters(bytes);
    String body = text.startsWith("\uFEFF") ? text.substring(1) : text;
    return body.replace("\r\n", "\n").replace('\r', '\n');
  }

  /**
   * The encoding of a text that starts with these bytes, of which the last may be half a character.
   */
  public static Charset charset(byte[] start) {
    return utf16(start)
        .orElseGet(
            () ->
                UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(start), CharBuffer.allocate(start.length), false)
                        .isError()
                    ? WINDOWS
                    : UTF_8);
  }

  private static String characters(byte[] bytes) {
    try {
      Optional<Charset> wide = utf16(bytes);
      return wide.isPresent()
          ? new String(bytes, wide.get())
          : UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, WINDOWS);
    }
  }

  private static Optional<Charset> utf16(byte[] bytes) {
    if (bytes.length < 2) {
      return Optional.empty();
    }
    int first = bytes[0] & 0xFF;
    int second = bytes[1] & 0xFF;
    if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) {
      return Optional.of(UTF_16LE);
    }
    return (first == 0xFE && second == 0xFF) || (first == 0 && second != 0)
        ? Optional.of(UTF_16BE)
        : Optional.empty();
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
