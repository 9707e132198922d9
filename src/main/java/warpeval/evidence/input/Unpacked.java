package warpeval.evidence.input;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file's bytes, through gzip if they begin that way. A stream that stops short just ends. */
final class Unpacked extends InputStream {
  private static final int BUFFER = 1 << 16;

  private final InputStream source;
  private final Input input;
  private final SeekableByteChannel packed;
  private long count;

  private Unpacked(InputStream source, Input input, SeekableByteChannel packed) {
    this.source = source;
    this.input = input;
    this.packed = packed;
  }

  static InputStream open(Path path, Input input) throws IOException {
    if (Files.size(path) > InputLimits.BYTES) {
      throw input.error(
          "is larger than " + (InputLimits.BYTES >> 30) + " GiB. Record a shorter run.");
    }
    SeekableByteChannel channel = Files.newByteChannel(path);
    var file = new BufferedInputStream(Channels.newInputStream(channel), BUFFER);
    try {
      file.mark(2);
      boolean gzip = file.read() == 0x1f && file.read() == 0x8b;
      file.reset();
      return gzip
          ? new BufferedInputStream(
              new Unpacked(new GZIPInputStream(file, BUFFER), input, channel), BUFFER)
          : file;
    } catch (IOException e) {
      file.close();
      throw e instanceof EOFException ? new ZipException("no header") : e;
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    try {
      int got = source.read(into, offset, length);
      count += Math.max(got, 0);
      // Against what has been read so far, so that a large bomb is refused as early as a small one.
      if (count > InputLimits.BYTES_AT_ANY_RATIO
          && count > Math.min(InputLimits.BYTES, packed.position() * InputLimits.GZIP_RATIO)) {
        throw input.error(
            "unpacks to more than %d times its size or %d GiB, as no real trace does. If it is one, unpack it first."
                .formatted(InputLimits.GZIP_RATIO, InputLimits.BYTES >> 30));
      }
      return got;
    } catch (EOFException stoppedShort) {
      input.markCutOff();
      return -1;
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
