package warpeval.journal;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;

/**
 * The fold of a journal's whole lines.
 *
 * @param hash of the last line, or "" before the first
 * @param length of those lines in bytes
 */
record Replay(Evaluation evaluation, String hash, int length, int lines) {
  static final int MOST_BYTES = 32 << 20;
  static final int MOST_LINES = 20_000;
  private static final Replay EMPTY = new Replay(Evaluation.EMPTY, "", 0, 0);

  static Replay of(Path file) {
    if (!Files.exists(file)) {
      return EMPTY;
    }
    requireWithinLimits(file, Disk.unchecked(() -> Files.size(file)), 0);
    byte[] bytes = Disk.bytes(file);
    int[] ends =
        IntStream.range(0, bytes.length)
            .filter(at -> bytes[at] == '\n')
            .limit(MOST_LINES + 1)
            .toArray();
    requireWithinLimits(file, bytes.length, ends.length);
    Replay replay = EMPTY;
    for (int end : ends) {
      try {
        replay = replay.then(Arrays.copyOfRange(bytes, replay.length, end + 1));
      } catch (IllegalStateException forbidden) {
        throw damaged(file, replay.lines + 1, String.valueOf(forbidden.getMessage()));
      } catch (IllegalArgumentException unreadable) {
        throw damaged(file, replay.lines + 1, "it cannot be read");
      }
    }
    return replay;
  }

  /** A journal that went through git or an editor may have gained a BOM, CRs or blank lines. */
  Replay then(byte[] saved) {
    String line = TextFiles.decode(saved).strip();
    if (line.isEmpty()) {
      return new Replay(evaluation, hash, length + saved.length, lines + 1);
    }
    JsonNode entry = StoredJson.parse(line);
    if (entry.path("version").asInt() > Journal.VERSION) {
      throw Journal.later();
    }
    if (!entry.path("previous").asText().equals(hash)) {
      throw new IllegalStateException("the line before it was changed or removed");
    }
    return new Replay(
        evaluation.with(EventCodec.decode(entry)),
        Hashes.of(line),
        length + saved.length,
        lines + 1);
  }

  /** No evaluation becomes visible before stage 1 has been written whole. */
  Evaluation requireStageOne(Path file) {
    if (evaluation.last(Event.GatesChecked.class).isEmpty()
        || (evaluation.scope().isEmpty() && !evaluation.candidates().isEmpty())) {
      throw damaged(file, lines + 1, "the rest of stage 1 is missing");
    }
    return evaluation;
  }

  static void requireWithinLimits(Path file, long bytes, int lines) {
    if (bytes > MOST_BYTES || lines > MOST_LINES) {
      throw new UserError(
          "The journal %s passes the limit of %d MiB or %d events. Run `start` again, on fewer seams with --seam."
              .formatted(file, MOST_BYTES >> 20, MOST_LINES));
    }
  }

  private static UserError damaged(Path file, int line, String cause) {
    return new UserError(
        "The journal %s is damaged at line %d: %s. Restore it from results/journal.jsonl in the report, or start again."
            .formatted(file, line, cause));
  }
}
