package warpeval.protocol.gates;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import warpeval.measure.records.Records;
import warpeval.protocol.facts.Facts;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.target.Seam;
import warpeval.testing.RawRecords;

/** Device peaks in Gate F and in thresholds, where time and host memory show no difference. */
class DeviceMemoryTest {
  private static final Seam SEAM = new Seam("app.py", "spread", 1, null);

  private static Measurement onHost() {
    return Records.measurement("f", RawRecords.of("run", 1, 1000L, Map.of()));
  }

  private static Measurement onDevice(Integer processMib, Integer allocatorMib) {
    ObjectNode record = RawRecords.of("run", 1, 1000L, Map.of());
    record.withObject("/timing").put("device", "cuda:0");
    record
        .putObject("device")
        .put("process_bytes", processMib == null ? null : (Long) ((long) processMib << 20))
        .put("allocator_bytes", allocatorMib == null ? null : (Long) ((long) allocatorMib << 20));
    return Records.measurement("f", record);
  }

  private static Optional<String> gateF(Measurement whole, Measurement stubbed, Objective... aims) {
    Settings settings = new Settings(List.of(aims), Plan.NONE, null, List.of()).overDefaults();
    return new ShareGate(SEAM, new Facts(List.of()).stated(SEAM), settings)
        .check(new Floor(whole, stubbed).ceiling(), 2)
        .map(Removal::fact);
  }

  @Test
  void aSeamThatFillsTheGpuIsNotEndedWhicheverGaugeShowsIt() {
    assertThat(gateF(onDevice(900, null), onDevice(500, null))).isEmpty();
    assertThat(gateF(onDevice(null, 400), onDevice(null, 0))).isEmpty();
    assertThat(gateF(onDevice(6000, 4000), onDevice(6000, 100))).isEmpty();
    assertThat(gateF(onDevice(500, 1), onHost())).isEmpty();
  }

  @Test
  void anUnknownDevicePeakKeepsTheGateOpenUnlessOnlyTimeCounts() {
    assertThat(gateF(onDevice(null, null), onDevice(null, null))).isEmpty();
    assertThat(gateF(onDevice(500, null), onDevice(null, 100))).isEmpty();
    assertThat(gateF(onDevice(null, null), onDevice(null, null), Objective.LATENCY)).isPresent();
  }

  @Test
  void theGateFiresWithItsArithmeticWhereTheDevicePeakStays() {
    assertThat(gateF(onDevice(600, 110), onDevice(500, 100)).orElseThrow())
        .contains(
            "host peak 0.98 KiB",
            "device peak 600 MiB / 500 MiB = 1.20×",
            "device allocators peak 110 MiB / 100 MiB = 1.10×");
  }

  private static List<Measurement> lacking(Measurement... warm) {
    return new Sweep(7, List.of(warm), List.of(), Map.of(), Map.of(), false, "")
        .lackingDevicePeaks();
  }

  @Test
  void aSweepLacksDevicePeaksUnlessOneGaugeSeesEveryCaseOnTheGpu() {
    assertThat(lacking(onHost(), onDevice(null, 100), onDevice(600, 100))).isEmpty();
    assertThat(lacking(onHost(), onDevice(null, null))).hasSize(1);
    assertThat(lacking(onDevice(600, null), onDevice(null, 100))).hasSize(2);
  }

  @Test
  void aThresholdOnTheDeviceTakesNvmlsPeakAndElseTheAllocators() {
    var rule = new Requirement(Requirement.Quantity.DEVICE_MEMORY, 512 << 20, "");
    assertThat(rule.metBy(onDevice(600, 100), onHost())).contains(false);
    assertThat(rule.metBy(onDevice(null, 100), onHost())).contains(true);
    assertThat(rule.figure(onDevice(null, 700), onHost()))
        .endsWith("700 MiB in its device allocators");
    assertThat(rule.metBy(onDevice(null, null), onHost())).isEmpty();
  }
}
