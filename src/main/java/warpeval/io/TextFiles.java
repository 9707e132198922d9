package warpeval.io;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads text as people really save it. */
public final class TextFiles {
  private TextFiles() {}

  /** Reads a file that the user named; {@code role} says what it was given as. */
  public static String read(Path file, String role) {
    if (!Files.isRegularFile(file)) {
      throw new UserError(role + " " + file + " is not a file. Check the path.");
    }
    try {
      return decode(Files.readAllBytes(file));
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

  private static String characters(byte[] bytes) {
    if (bytes.length >= 2) {
      int first = bytes[0] & 0xFF;
      int second = bytes[1] & 0xFF;
      if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) {
        return new String(bytes, UTF_16LE);
      }
      if ((first == 0xFE && second == 0xFF) || (first == 0 && second != 0)) {
        return new String(bytes, UTF_16BE);
      }
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }
}
