package warpeval.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;

/**
 * One evaluation's events in a JSON Lines file. Each line carries the hash of the one before, and
 * is on disk before the work goes on.
 */
public final class Journal implements AutoCloseable {
  static final int VERSION = 1;

  private final Path file;
  private final JournalLock lock;
  private final Placeholders placeholders;
  private Replay replay;
  private boolean rehearsing;

  private Journal(Path file, JournalLock lock, Placeholders placeholders) {
    this.file = file;
    this.lock = lock;
    this.placeholders = placeholders;
    this.replay = Replay.of(file);
  }

  /** Opens the journal for writing, which one command at a time may do. */
  public static Journal open(Path file, Placeholders placeholders) {
    JournalLock lock = JournalLock.take(file);
    try {
      return new Journal(file, lock, placeholders);
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Reads an evaluation as it stands, even while another command writes it. */
  public static Evaluation read(Path file) {
    return Replay.of(file).requireStageOne(file);
  }

  /** Fails for a journal that has lost its start, or all that follows it. */
  public void requireStageOne() {
    replay.requireStageOne(file);
  }

  public static boolean inUse(Path file) {
    return JournalLock.isTaken(file);
  }

  static UserError later() {
    return new UserError("This evaluation was written by a later warp-eval. Upgrade to open it.");
  }

  public Evaluation evaluation() {
    return replay.evaluation();
  }

  /** The event as a reader of the journal will see it. */
  public Event stored(Event event) {
    return EventCodec.decode(hidden(event));
  }

  private JsonNode hidden(Event event) {
    ObjectNode encoded = EventCodec.encode(event);
    Plan present = evaluation().settings().plan();
    for (JsonNode plan : encoded.findValues("plan")) {
      if (plan.path("parts") instanceof ObjectNode parts) {
        for (Plan.Part part : Plan.COMMANDS) {
          String command = parts.path(part.name()).asText();
          // An earlier release wrote commands whole, and one that changed now would void its
          // results.
          if (!command.isEmpty()
              && !present.get(part).equals(Optional.of(placeholders.hide(command)))) {
            parts.put(part.name(), placeholders.hideCommand(command));
          }
        }
      }
    }
    return placeholders.hide(encoded);
  }

  /** From now on, events count for this holder alone and never reach the file. */
  public void rehearse() {
    rehearsing = true;
  }

  public boolean isRehearsing() {
    return rehearsing;
  }

  /** The events go out in one write, so that a kill does not come between them. */
  public void append(Event... events) {
    var lines = new ByteArrayOutputStream();
    Replay next = replay;
    for (Event event : events) {
      ObjectNode entry =
          Json.MAPPER.createObjectNode().put("version", VERSION).put("previous", next.hash());
      entry.setAll((ObjectNode) hidden(event));
      byte[] line = (entry + "\n").getBytes(UTF_8);
      next = next.then(line);
      lines.writeBytes(line);
    }
    Replay.requireWithinLimits(file, next.length(), next.lines());
    if (!rehearsing) {
      write(ByteBuffer.wrap(lines.toByteArray()));
    }
    replay = next;
  }

  private void write(ByteBuffer lines) {
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      // Anything past the last whole line is what a crash left of the next one.
      out.truncate(replay.length()).position(replay.length());
      while (lines.hasRemaining()) {
        out.write(lines);
      }
      out.force(false);
    } catch (IOException e) {
      throw Disk.failureAt(file, e);
    }
  }

  public byte[] bytes() {
    return Arrays.copyOf(Disk.bytes(file), replay.length());
  }

  @Override
  public void close() {
    lock.close();
  }
}
