package warpeval.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.protocol.Evaluation;

/**
 * The fold of a journal's whole lines.
 *
 * @param hash of the last line, or "" before the first
 * @param length of those lines in bytes
 */
record Replay(Evaluation evaluation, String hash, int length) {
  static Replay of(Path file) {
    String text = Files.exists(file) ? Disk.text(file) : "";
    List<String> lines = text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    var replay = new Replay(Evaluation.EMPTY, "", 0);
    for (int at = 0; at < lines.size(); at++) {
      try {
        replay = replay.then(lines.get(at));
      } catch (IllegalArgumentException
          | IllegalStateException
          | UncheckedIOException
          | NoSuchElementException e) {
        String cause = e instanceof IllegalStateException ? e.getMessage() : "it cannot be read";
        throw new UserError(
            "The journal %s is damaged at line %d: %s. Restore it from results/journal.jsonl in the report, or start again."
                .formatted(file, at + 1, cause),
            e);
      }
    }
    return replay;
  }

  Replay then(String line) {
    JsonNode entry = Disk.unchecked(() -> Json.MAPPER.readTree(line));
    if (entry.path("version").asInt() > Journal.VERSION) {
      throw new UserError("This evaluation was written by a later warp-eval. Upgrade to open it.");
    }
    if (!entry.path("previous").asText().equals(hash)) {
      throw new IllegalStateException("the line before it was changed or removed");
    }
    return new Replay(
        evaluation.with(EventCodec.decode(entry)),
        Hashes.of(line),
        length + line.getBytes(UTF_8).length + 1);
  }
}
