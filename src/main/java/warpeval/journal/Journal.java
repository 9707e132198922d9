package warpeval.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;

/**
 * One evaluation's events in a JSON Lines file. Each line carries the hash of the one before, and
 * is on disk before the work goes on.
 */
public final class Journal implements AutoCloseable {
  static final int VERSION = 1;

  /** Closing any channel on a file drops this process's lock on it, so it is never opened twice. */
  private static final Map<Path, FileChannel> HELD = new HashMap<>();

  private final Path file;
  private final FileChannel lock;
  private final Placeholders placeholders;
  private Replay replay;

  private Journal(Path file, FileChannel lock, Placeholders placeholders) {
    this.file = file;
    this.lock = lock;
    this.placeholders = placeholders;
    this.replay = Replay.of(file);
  }

  /** Opens the journal for writing, which one command at a time may do. */
  public static Journal open(Path file, Placeholders placeholders) {
    FileChannel lock =
        tryLock(file)
            .orElseThrow(
                () ->
                    new UserError(
                        "Another command is working on this evaluation. Wait for it, or look at it"
                            + " with `status`."));
    try {
      return new Journal(file, lock, placeholders);
    } catch (RuntimeException e) {
      release(lock);
      throw e;
    }
  }

  /** Reads the journal as it stands, even while another command writes it. */
  public static Evaluation read(Path file) {
    return Replay.of(file).evaluation();
  }

  public static boolean inUse(Path file) {
    Optional<FileChannel> lock = tryLock(file);
    lock.ifPresent(Journal::release);
    return lock.isEmpty();
  }

  public Evaluation evaluation() {
    return replay.evaluation();
  }

  /** The event as a reader of the journal will see it. */
  public Event stored(Event event) {
    return EventCodec.decode(placeholders.hide(EventCodec.encode(event)));
  }

  public void append(Event event) {
    ObjectNode entry =
        Json.MAPPER.createObjectNode().put("version", VERSION).put("previous", replay.hash());
    entry.setAll((ObjectNode) placeholders.hide(EventCodec.encode(event)));
    String line = entry.toString();
    Replay next = replay.then(line);
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      // Anything past the last whole line is what a crash left of the next one.
      out.truncate(replay.length()).position(replay.length());
      ByteBuffer bytes = UTF_8.encode(line + "\n");
      while (bytes.hasRemaining()) {
        out.write(bytes);
      }
      out.force(false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    replay = next;
  }

  public byte[] bytes() {
    return Arrays.copyOf(Disk.bytes(file), replay.length());
  }

  @Override
  public void close() {
    release(lock);
  }

  private static synchronized Optional<FileChannel> tryLock(Path file) {
    Path path = file.resolveSibling("lock");
    if (HELD.containsKey(path)) {
      return Optional.empty();
    }
    FileChannel channel =
        Disk.unchecked(
            () -> FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
    if (Disk.unchecked(() -> Optional.ofNullable(channel.tryLock())).isEmpty()) {
      release(channel);
      return Optional.empty();
    }
    HELD.put(path, channel);
    return Optional.of(channel);
  }

  private static synchronized void release(FileChannel lock) {
    HELD.values().remove(lock);
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
