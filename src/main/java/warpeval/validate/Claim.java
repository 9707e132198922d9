package warpeval.validate;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The time and memory that a row gives for one variant, with the records that they may come from.
 *
 * @param owner those records in words, for messages
 * @param opaque the row's source is of a shape that is unknown here
 */
record Claim(
    Rows.Cost cost,
    Variant variant,
    boolean regime,
    List<RawRecord> candidates,
    String owner,
    boolean opaque) {
  /** Keeps the candidates that pass the test, unless none does. */
  Claim narrowedTo(Predicate<RawRecord> test) {
    return new Claim(cost, variant, regime, preferring(candidates, test), owner, opaque);
  }

  int line() {
    return cost.time().line();
  }

  /**
   * The candidates that give the time cell; of those, the ones that give the memory too, if any.
   */
  List<RawRecord> timeRecords() {
    List<RawRecord> timed = showingTime();
    List<RawRecord> sized = memoryRecords();
    return preferring(timed, record -> sized.stream().anyMatch(record::isSameCaseAs));
  }

  /** The candidates that give the memory cell, for the same case as the time. */
  List<RawRecord> memoryRecords() {
    Map<Cells.Domain, Figure> figures = Cells.memory(cost.memory());
    return memoryCandidates().stream()
        .filter(record -> !figures.isEmpty())
        .filter(
            record ->
                figures.entrySet().stream()
                    .allMatch(
                        f -> record.bytes(f.getKey()).filter(f.getValue()::shows).isPresent()))
        .toList();
  }

  List<RawRecord> memoryCandidates() {
    List<RawRecord> timed = showingTime();
    return candidates.stream()
        .filter(record -> timed.isEmpty() || timed.stream().anyMatch(record::isSameCaseAs))
        .toList();
  }

  /** The records that the row rests on. Any one of them would do. */
  List<RawRecord> records() {
    return cost.isTimed() ? timeRecords() : memoryRecords();
  }

  /** Those that pass the test, or all of them if none does. */
  static List<RawRecord> preferring(List<RawRecord> records, Predicate<RawRecord> test) {
    List<RawRecord> passing = records.stream().filter(test).toList();
    return passing.isEmpty() ? records : passing;
  }

  private List<RawRecord> showingTime() {
    Optional<Figure> time = Cells.time(cost.time());
    return candidates.stream()
        .filter(
            record -> time.isPresent() && record.seconds().filter(time.get()::shows).isPresent())
        .toList();
  }
}
