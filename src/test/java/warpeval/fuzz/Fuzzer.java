package warpeval.fuzz;

import java.nio.file.Path;
import java.util.List;

/** A parser under test. Each class named {@code NAMEFuzzer} in the test tree is one. */
public interface Fuzzer {
  /** Sound inputs, from which the others are made. */
  List<byte[]> seeds(Path folder);

  /**
   * Reads one input as the product does. It returns if the product gives a result or a message for
   * the user, and throws on anything else. The folder is the one that {@link #seeds} was given.
   */
  void read(byte[] input, Path folder);
}
