package warpeval.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import warpeval.fuzz.Fuzzer;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.terminal.NextCommands;
import warpeval.testing.Stored;

/**
 * One line of a real journal is replaced, and the journal ends there. The hashes are put right, so
 * that the damage reaches the events and the state that is read from them.
 */
class JournalFuzzer implements Fuzzer {
  private final List<String> sound = Stored.everyEvent();

  @Override
  public List<byte[]> seeds(Path folder) {
    return IntStream.range(0, sound.size())
        .mapToObj(at -> ((char) at + sound.get(at)).getBytes(ISO_8859_1))
        .toList();
  }

  @Override
  public void read(byte[] input, Path folder) {
    if (input.length == 0) {
      return;
    }
    List<String> lines = new ArrayList<>(sound.subList(0, (input[0] & 0xFF) % sound.size()));
    new String(input, 1, input.length - 1, UTF_8).lines().forEach(lines::add);
    Path file = folder.resolve("journal.jsonl");
    Disk.write(file, Events.chained(lines));
    try {
      Evaluation evaluation = Journal.read(file);
      evaluation.stage();
      new NextCommands("warp-eval", "id", "report").of(evaluation);
      evaluation.seams().forEach(SeamState::measuredEndToEnd);
    } catch (UserError refused) {
      assertThat(refused.getMessage()).containsAnyOf("is damaged at line", "later warp-eval");
    }
  }
}
