package warpeval.evidence;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import warpeval.evidence.candle.CandleImporter;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.input.Input;
import warpeval.evidence.nsight.NsightImporter;
import warpeval.evidence.nsight.NsightPacket;
import warpeval.evidence.nsight.NsightStats;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Imported;
import warpeval.evidence.packet.Importer;
import warpeval.io.UserError;

/** Reads the files that a user brings. */
public final class Evidence {
  private final HeapBudget allowance;

  public Evidence(HeapBudget allowance) {
    this.allowance = allowance;
  }

  /** {@code name} is how the file is cited. */
  public Imported read(Path file, String name) {
    return read(new Input(file, name, allowance));
  }

  /** A packet for each file, but one for a run's Nsight reports and its candle-graph trace. */
  public List<Imported> read(List<Path> files, Function<Path, String> names) {
    List<Input> inputs =
        files.stream().map(file -> new Input(file, names.apply(file), allowance)).toList();
    List<Input> nsight =
        inputs.stream().filter(input -> Importers.of(input) instanceof NsightImporter).toList();
    List<Input> candle =
        inputs.stream().filter(input -> Importers.of(input) instanceof CandleImporter).toList();
    List<Input> joined =
        Stream.concat(candle.size() == 1 ? candle.stream() : Stream.empty(), nsight.stream())
            .toList();
    Optional<Imported> together =
        nsight.isEmpty() || joined.size() < 2
            ? Optional.empty()
            : NsightStats.join(
                    nsight.stream()
                        .map(input -> guarded(input, () -> NsightStats.read(input)))
                        .toList())
                .map(stats -> guarded(joined.get(0), () -> join(joined, stats)));
    return Stream.concat(
            together.stream(),
            inputs.stream()
                .filter(input -> together.isEmpty() || !joined.contains(input))
                .map(Evidence::read))
        .toList();
  }

  private static Imported join(List<Input> inputs, NsightStats stats) {
    Importer first = Importers.of(inputs.get(0));
    var draft = new Draft(first, inputs);
    if (first instanceof CandleImporter candle) {
      candle.read(inputs.get(0), draft, stats);
    } else {
      new NsightPacket(stats, draft).describe();
    }
    return draft.finish();
  }

  private static Imported read(Input input) {
    Importer importer = Importers.of(input);
    var draft = new Draft(importer, List.of(input));
    return guarded(
        input,
        () -> {
          importer.read(input, draft);
          return draft.finish();
        });
  }

  /** Every sum is checked, so that a wild figure is refused and never wraps around. */
  private static <T> T guarded(Input input, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (ArithmeticException e) {
      throw new UserError(
          input.name() + " has figures too large to be real times or sizes. Check their units.", e);
    }
  }
}
