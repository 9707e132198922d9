package warpeval.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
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

  /** Each fuzzer's class, by the name that the script takes. */
  static Map<String, String> classes() {
    try (Stream<Path> files = Files.walk(TESTS)) {
      return files
          .filter(file -> Disk.name(file).matches(".+" + SUFFIX))
          .collect(
              Collectors.toMap(
                  file -> Disk.name(file).replace(SUFFIX, ""),
                  file ->
                      TESTS.relativize(file).toString().replace(".java", "").replace('/', '.')));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Fuzzer named(String name) {
    try {
      var constructor = Class.forName(classes().get(name)).getDeclaredConstructor();
      constructor.setAccessible(true);
      return (Fuzzer) constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** Takes the fuzzer's name and its folder, and puts the seeds where Jazzer reads them. */
  public static void fuzzerInitialize(String[] arguments) {
    chosen = named(arguments[0]);
    folder = Disk.folder(Path.of(arguments[1], "work").toAbsolutePath());
    for (byte[] seed : chosen.seeds(folder)) {
      Disk.write(folder.resolveSibling("corpus").resolve(Hashes.of(seed)), seed);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    chosen.read(input, folder);
  }
}
