package warpeval.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Hashes;

/** Finds the fuzzers, and is the class that Jazzer drives for {@code scripts/fuzz}. */
public final class Fuzzers {
  private static final Path TESTS = Path.of("src/test/java");
  private static final String SUFFIX = "Fuzzer.java";

  private static Fuzzer chosen;
  private static Path folder;

  private Fuzzers() {}

  static Map<String, Fuzzer> byName() {
    Map<String, Fuzzer> all = new TreeMap<>();
    try (Stream<Path> files = Files.walk(TESTS)) {
      for (Path file : files.filter(each -> Disk.name(each).matches(".+" + SUFFIX)).toList()) {
        String type = TESTS.relativize(file).toString().replace(".java", "").replace('/', '.');
        var constructor = Class.forName(type).getDeclaredConstructor();
        constructor.setAccessible(true);
        all.put(Disk.name(file).replace(SUFFIX, ""), (Fuzzer) constructor.newInstance());
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return all;
  }

  /** Takes the fuzzer's name and its folder, and puts the seeds where Jazzer reads them. */
  public static void fuzzerInitialize(String[] arguments) {
    chosen = byName().get(arguments[0]);
    folder = Disk.folder(Path.of(arguments[1], "work").toAbsolutePath());
    for (byte[] seed : chosen.seeds(folder)) {
      Disk.write(folder.resolveSibling("corpus").resolve(Hashes.of(seed)), seed);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    chosen.read(input, folder);
  }
}
