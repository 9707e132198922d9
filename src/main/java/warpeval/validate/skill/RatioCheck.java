package warpeval.validate.skill;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import warpeval.validate.common.Findings;
import warpeval.validate.common.RowClaim;
import warpeval.validate.common.RowClaims;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.Ratio;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.Limits;
import warpeval.validate.read.RawRecord;

/** Each ratio follows from the records of the two cells that it compares, taken on one host. */
public record RatioCheck(RowClaims claims, Limits limits, Findings findings) {
  private static final Code RATIO_OMITTED = Code.warning("ratio-omitted");
  private static final Code HOST_UNCHECKED = Code.warning("host-unchecked");

  private record Values(double baseline, double route, RawRecord from, RawRecord to) {
    Optional<String> apart() {
      return from.apartFrom(to);
    }
  }

  public void run() {
    for (RowClaims.Comparison comparison : claims.comparisons()) {
      inspect(comparison, Ratio.Scale.TIME, comparison.ratios().time());
      inspect(comparison, Ratio.Scale.MEMORY, comparison.ratios().memory());
    }
  }

  private void inspect(RowClaims.Comparison comparison, Ratio.Scale scale, Text cell) {
    Optional<Ratio> read = scale.read(cell);
    if (read.isEmpty()) {
      return;
    }
    Ratio ratio = read.get();
    List<RawRecord> baselines = records(comparison.baseline(), scale);
    List<RawRecord> routes = records(comparison.route(), scale);
    List<Values> values = values(baselines, routes, scale);
    if (ratio instanceof Ratio.None) {
      if (values.stream().anyMatch(pair -> pair.apart().isEmpty())
          && !comparison.baseline().equals(comparison.route())) {
        wrong(RATIO_OMITTED, cell, scale, values.get(0));
      }
    } else if (isMissing(comparison.baseline(), scale) || isMissing(comparison.route(), scale)) {
      unfounded(cell, "one of its two figures is missing. Write `—`");
    } else if (!values.isEmpty()) {
      values.stream()
          .filter(pair -> ratio.holdsFor(pair.baseline(), pair.route()))
          .min(Comparator.comparing(pair -> pair.apart().isPresent()))
          .ifPresentOrElse(
              pair -> oneHost(cell, pair),
              () -> wrong(Code.RATIO_MISMATCH, cell, scale, values.get(0)));
    } else if (!baselines.isEmpty() && !routes.isEmpty()) {
      unfounded(
          cell,
          "%s and %s differ in size or memory domain. Compare like with like"
              .formatted(baselines.get(0).place(), routes.get(0).place()));
    } else if (ratio instanceof Ratio.Factor factor
        && factor.figure().number().doubleValue() < Ratio.THRESHOLD) {
      unfounded(cell, "a factor below 1.5 is no difference. Write `same`");
    }
  }

  private void oneHost(Text cell, Values pair) {
    pair.apart()
        .ifPresent(why -> unfounded(cell, why + ". Measure both in one sweep, or write `—`"));
    pair.from()
        .doubtOnHost(pair.to())
        .ifPresent(
            why ->
                findings.add(
                    HOST_UNCHECKED,
                    cell.line(),
                    "This ratio may be of two hosts: %s. Measure both in one sweep.",
                    why));
  }

  private static boolean isMissing(RowClaim claim, Ratio.Scale scale) {
    Text memory = claim.cost.memory();
    return scale == Ratio.Scale.TIME
        ? CellGrammar.isMissing(claim.cost.time())
        : CellGrammar.isMemory(memory) && CellGrammar.memory(memory).isEmpty();
  }

  private static List<RawRecord> records(RowClaim claim, Ratio.Scale scale) {
    return scale == Ratio.Scale.TIME ? claim.timeRecords : claim.memoryRecords;
  }

  /** Every pair of values that the ratio may be of. */
  private List<Values> values(
      List<RawRecord> baselines, List<RawRecord> routes, Ratio.Scale scale) {
    // Four times over, since each pair is held in memory, for each measure.
    limits.spendOnPairs(4L * baselines.size() * routes.size());
    var values = new ArrayList<Values>();
    for (RawRecord baseline : baselines) {
      for (RawRecord route : routes.stream().filter(baseline::hasSizeOf).toList()) {
        for (Function<RawRecord, Optional<Double>> measure : measures(scale)) {
          measure
              .apply(baseline)
              .flatMap(
                  first ->
                      measure
                          .apply(route)
                          .map(second -> new Values(first, second, baseline, route)))
              .ifPresent(values::add);
        }
      }
    }
    return values;
  }

  private List<Function<RawRecord, Optional<Double>>> measures(Ratio.Scale scale) {
    if (scale == Ratio.Scale.TIME) {
      return List.of(RawRecord::seconds);
    }
    Function<RawRecord, Optional<Double>> host = record -> record.bytes(CellGrammar.Domain.HOST);
    Function<RawRecord, Optional<Double>> device =
        record -> record.bytes(CellGrammar.Domain.DEVICE);
    Function<RawRecord, Optional<Double>> both =
        record -> host.apply(record).map(bytes -> bytes + device.apply(record).orElse(0.0));
    return List.of(host, device, both, record -> record.bytes(CellGrammar.Domain.ALLOCATORS));
  }

  private void wrong(Code code, Text cell, Ratio.Scale scale, Values values) {
    findings.add(
        code,
        cell.line(),
        "`%s` is not what %s and %s give. Write `%s`.",
        cell.words(),
        values.from().place(),
        values.to().place(),
        scale.write(values.baseline(), values.route()));
  }

  private void unfounded(Text cell, String why) {
    findings.add(Code.RATIO_UNFOUNDED, cell.line(), "`%s` has no basis: %s.", cell.words(), why);
  }
}
