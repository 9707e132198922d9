package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.fuzz.Fuzzer;
import warpeval.io.UserError;

/** Fuzzes some formats: reads a file, lays out its page, and compares it with a sound one. */
abstract class Importing implements Fuzzer {
  private final List<byte[]> seeds;
  private final Map<String, Desk.Read> soundByFormat = new HashMap<>();

  Importing(Stream<byte[]> seeds) {
    this.seeds = seeds.toList();
  }

  @Override
  public List<byte[]> seeds(Path folder) {
    for (byte[] seed : seeds) {
      Desk.Read sound = new Desk(folder).read(seed);
      soundByFormat.put(sound.packet().format(), sound);
    }
    return seeds;
  }

  @Override
  public void read(byte[] input, Path folder) {
    Desk.Read read;
    try {
      read = new Desk(folder).read(input);
    } catch (UserError refused) {
      assertThat(refused).hasMessageStartingWith(Desk.FILE);
      return;
    }
    assertThat(read.imported().page().sections()).isNotEmpty();
    assertThat(read.imported().costs().profile().stages())
        .allMatch(stage -> stage.time() == null || stage.time() >= 0);
    Desk.Read sound = soundByFormat.getOrDefault(read.packet().format(), read);
    Desk.compare(sound, read);
    Desk.compare(read, sound);
  }
}
