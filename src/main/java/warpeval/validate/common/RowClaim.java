package warpeval.validate.common;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.PrintedNumber;
import warpeval.validate.page.Rows;
import warpeval.validate.read.Limits;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.Side;

/** The time and memory that a row gives for one route, and the records that give them. */
public final class RowClaim {
  /**
   * The records that a row may draw on.
   *
   * @param owner those records in words, for messages
   * @param opaque the row's source is of a shape that is unknown here
   */
  public record Sources(List<RawRecord> candidates, String owner, boolean opaque) {
    /** Keeps the candidates that pass the test, unless none does. */
    Sources narrowedTo(Predicate<RawRecord> test) {
      return new Sources(preferring(candidates, test), owner, opaque);
    }
  }

  public final Rows.Cost cost;
  public final Side route;
  public final boolean regime;
  public final Sources sources;

  /** The candidates of the same case as the time, or all if none gives the time. */
  public final List<RawRecord> memoryCandidates;

  /** Those of them that give the memory cell. */
  public final List<RawRecord> memoryRecords;

  /**
   * The candidates that give the time cell; of those, the ones that give the memory too, if any.
   */
  public final List<RawRecord> timeRecords;

  RowClaim(Rows.Cost cost, Side route, boolean regime, Sources sources, Limits limits) {
    this.cost = cost;
    this.route = route;
    this.regime = regime;
    this.sources = sources;
    Optional<PrintedNumber> time = CellGrammar.time(cost.time());
    Map<CellGrammar.Domain, PrintedNumber> memory = CellGrammar.memory(cost.memory());
    List<RawRecord> timed =
        sources.candidates.stream()
            .filter(
                record -> time.flatMap(shown -> record.seconds().filter(shown::shows)).isPresent())
            .toList();
    limits.spendOnPairs((long) sources.candidates.size() * timed.size());
    memoryCandidates =
        sources.candidates.stream()
            .filter(record -> timed.isEmpty() || timed.stream().anyMatch(record::isSameCaseAs))
            .toList();
    List<RawRecord> sized =
        memoryCandidates.stream().filter(record -> gives(record, memory)).toList();
    memoryRecords = sized;
    timeRecords = preferring(timed, record -> sized.stream().anyMatch(record::isSameCaseAs));
  }

  private static boolean gives(RawRecord record, Map<CellGrammar.Domain, PrintedNumber> memory) {
    return !memory.isEmpty()
        && memory.entrySet().stream()
            .allMatch(
                peak -> record.bytes(peak.getKey()).filter(peak.getValue()::shows).isPresent());
  }

  public int line() {
    return cost.time().line();
  }

  /** The records that the row rests on. Any one of them would do. */
  public List<RawRecord> records() {
    return cost.isTimed() ? timeRecords : memoryRecords;
  }

  /** Those that pass the test, or all of them if none does. */
  public static List<RawRecord> preferring(List<RawRecord> records, Predicate<RawRecord> test) {
    List<RawRecord> passing = records.stream().filter(test).toList();
    return passing.isEmpty() ? records : passing;
  }
}
