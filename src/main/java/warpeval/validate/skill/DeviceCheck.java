package warpeval.validate.skill;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import warpeval.validate.common.Findings;
import warpeval.validate.common.RowClaim;
import warpeval.validate.common.RowClaims;
import warpeval.validate.read.Code;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.Results;
import warpeval.validate.read.Severity;
import warpeval.validate.read.Side;

/**
 * Figures come from runs that succeeded, and Warp's from synchronized runs on a CUDA device.
 *
 * @param tied the records that report.json takes figures from
 */
public record DeviceCheck(
    RowClaims claims,
    List<RawRecord> tied,
    Results results,
    boolean admitsTestDouble,
    Findings findings) {
  private static final Code RECORD_FAILED = Code.error("record-failed");
  private static final Code NOT_CUDA = Code.error("not-cuda");
  private static final Code NOT_SYNCHRONIZED = Code.error("not-synchronized");
  private static final Code NULL_TEST_FAILED = Code.error("null-test-failed");
  private static final Code TEST_DOUBLE = Code.error("test-double");
  private static final Code DEVICE_UNCHECKED = Code.warning("device-unchecked");
  private static final Code NULL_TEST_UNDECIDED = Code.warning("null-test-undecided");

  private static final Pattern CUDA = Pattern.compile("cuda(:\\d+)?");
  private static final String SYNCHRONIZED = "synchronized_wall_clock";

  private record Flaw(Code code, String what) {}

  public void run() {
    claims.all().forEach(this::inspect);
    Set<RawRecord> inRows =
        claims.all().stream()
            .flatMap(claim -> claim.records().stream())
            .collect(Collectors.toSet());
    tied.stream().filter(record -> !inRows.contains(record)).forEach(this::inspect);
    for (RawRecord record : results.records()) {
      String device = record.text("/timing/warp_device/name").toLowerCase(Locale.ROOT);
      if (device.contains("test double") && !admitsTestDouble) {
        findings.addIn(
            record.file(),
            TEST_DOUBLE,
            record.line(),
            "This record comes from the CUDA test double. Measure on a real device.");
      }
    }
  }

  /** A discarded run may show the same figure as its repeat, so the soundest record counts. */
  private void inspect(RowClaim claim) {
    Optional<RawRecord> soundest =
        claim.records().stream()
            .min(
                Comparator.comparingLong((RawRecord record) -> errors(flaws(claim, record)))
                    .thenComparingInt(record -> flaws(claim, record).size()));
    soundest.ifPresent(record -> flaws(claim, record).forEach(flaw -> add(claim, record, flaw)));
  }

  private void inspect(RawRecord record) {
    for (Flaw flaw : flaws(record, record.isWarp() || Side.namesWarp(record.caseName()), false)) {
      findings.addIn(
          record.file(),
          flaw.code(),
          record.line(),
          "The report takes a figure from this record, which %s. Measure again.",
          flaw.what());
    }
  }

  private void add(RowClaim claim, RawRecord record, Flaw flaw) {
    findings.add(
        flaw.code(),
        claim.line(),
        "The record behind this row (%s) %s. %s",
        record.place(),
        flaw.what(),
        flaw.code().severity() == Severity.ERROR
            ? "Measure again, or write `not measured`."
            : "Measure again to settle it, or say so in the caveats.");
  }

  private static long errors(List<Flaw> flaws) {
    return flaws.stream().filter(flaw -> flaw.code().severity() == Severity.ERROR).count();
  }

  private static List<Flaw> flaws(RowClaim claim, RawRecord record) {
    // A cold process or a whole workload has no size to scale, so it needs no null test.
    return flaws(record, claim.route == Side.WARP, !claim.regime);
  }

  private static List<Flaw> flaws(RawRecord record, boolean warp, boolean needsNullTest) {
    var flaws = new ArrayList<Flaw>();
    if (record.failed()) {
      flaws.add(new Flaw(RECORD_FAILED, "is of a run that failed"));
    }
    if (warp) {
      device(record).ifPresent(flaws::add);
      synchronization(record).ifPresent(flaws::add);
      nullTest(record, needsNullTest).ifPresent(flaws::add);
    }
    return flaws;
  }

  private static Optional<Flaw> device(RawRecord record) {
    List<String> devices =
        List.of(record.text("/timing/device"), record.text("/timing/warp_device/alias"));
    for (String device : devices) {
      if (!device.isEmpty() && !CUDA.matcher(device).matches()) {
        return Optional.of(new Flaw(NOT_CUDA, "resolved to `" + device + "`, not to CUDA"));
      }
    }
    if (devices.stream().allMatch(String::isEmpty)) {
      return Optional.of(new Flaw(NOT_CUDA, "names no CUDA device"));
    }
    return devices.get(1).isEmpty()
        ? Optional.of(new Flaw(DEVICE_UNCHECKED, "does not say which device Warp resolved"))
        : Optional.empty();
  }

  private static Optional<Flaw> synchronization(RawRecord record) {
    return record.text("/timing/statistic").equals(SYNCHRONIZED)
        ? Optional.empty()
        : Optional.of(new Flaw(NOT_SYNCHRONIZED, "is not a `" + SYNCHRONIZED + "` time"));
  }

  private static Optional<Flaw> nullTest(RawRecord record, boolean expected) {
    String verdict = record.text("/null_test/pass");
    if (verdict.equals("false")) {
      return Optional.of(new Flaw(NULL_TEST_FAILED, "failed its null test"));
    }
    return verdict.equals("true") || !(expected || record.json().hasNonNull("null_test"))
        ? Optional.empty()
        : Optional.of(new Flaw(NULL_TEST_UNDECIDED, "has no verdict from a null test"));
  }
}
