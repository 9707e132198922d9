package warpeval.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.Json;

/** Device memory, other tenants and cores, as the report shows them and validate traces them. */
class DeviceFiguresTest {
  private static final long GIB = 1L << 30;

  @TempDir Path root;

  private Study rendered(Consumer<ObjectNode> host) {
    var study = new Study(root);
    study.tamper = host;
    assertThat(study.complete().render().findings()).isEmpty();
    return study;
  }

  private static boolean isWarp(ObjectNode record) {
    return record.path("case").asText().startsWith("warp");
  }

  /** Every case is on the GPU, where Warp's allocators hold 1 GiB and the others' 20. */
  private static ObjectNode onTheGpu(ObjectNode record) {
    long allocated = isWarp(record) ? GIB : 20 * GIB;
    record.withObject("/timing").put("device", "cuda:0");
    return record
        .putObject("device")
        .put("process_mb", (double) (allocated + GIB) / 1e6)
        .put("process_bytes", allocated + GIB)
        .put("allocator_bytes", allocated);
  }

  private static JsonNode firstCase(Study study) {
    return Disk.json(study.root.resolve("report.json")).at("/seams/0/cases/0");
  }

  @Test
  void againstABaselineOnTheGpuTheRatioIsOfTheDevice() {
    Study study = rendered(DeviceFiguresTest::onTheGpu);
    assertThat(study.text(Study.MARKDOWN))
        .contains(
            "host / 2.0 GiB device | 10× less (device) |", "(baseline on cuda:0 with 8 cores)")
        .containsPattern("10× less \\(device; [\\d.]+× more on the host\\)")
        .contains("device peak 21 GiB / 21 GiB = 1.00×")
        .doesNotContain("†", "Device allocators");
    assertThat(firstCase(study).path("device").asText()).isEqualTo("cuda:0");
  }

  @Test
  void withoutNvmlTheAllocatorsPeakIsNamedAndCannotPassForTheProcesss() {
    Study study =
        rendered(record -> onTheGpu(record).putNull("process_mb").putNull("process_bytes"));
    String markdown = study.text(Study.MARKDOWN);
    assertThat(markdown)
        .contains("1.0 GiB device allocators | 20× less (device allocators) |")
        .contains("It leaves out the CUDA context");
    assertThat(firstCase(study).at("/device_allocators/field").asText())
        .isEqualTo("/device/allocator_bytes");
    for (String forged : new String[] {"1.0 GiB device |", "3.0 GiB device allocators |"}) {
      assertThat(
              study.errorsWith(
                  Study.MARKDOWN, markdown.replace("1.0 GiB device allocators |", forged)))
          .anyMatch(finding -> finding.toString().contains("memory-mismatch"));
    }
  }

  @Test
  void aRatioAgainstTheCpuSaysItsCoresAndThatItsMemoryIsTheHosts() {
    Study study = rendered(record -> record.withObject("/env").put("node_cores", 8));
    assertThat(study.text(Study.MARKDOWN))
        .contains("faster (baseline on 8 cores) |", "more (host only) |")
        .doesNotContain("Few cores");
  }

  @Test
  void fewOfTheNodesCoresAreSaidBesideEachRatio() {
    Study study =
        rendered(record -> record.withObject("/env").put("cores", 1).put("node_cores", 64));
    assertThat(study.text(Study.MARKDOWN))
        .contains(
            "faster (baseline on only 1 of the node's 64 cores) |",
            "than `cell-list` (on only 1 of the node's 64 cores)",
            "Few cores");
  }

  @Test
  void contendedTimesAndTheirRatiosAreMarkedInEachFormat() {
    Study study =
        rendered(
            record -> {
              if (isWarp(record)) {
                record.withObject("/contention/after").put("utilization_percent", 80);
              }
            });
    assertThat(study.text(Study.MARKDOWN))
        .containsPattern("ms† \\| \\d+× faster† \\(baseline on 8 cores, contended\\)")
        .containsPattern("a cell list \\| [\\d.]+ ms \\| \\d+× faster \\(baseline on 8 cores\\)")
        .contains("figures marked †", "† Contended", "highest utilization: 80 percent");
    assertThat(study.text(Study.HTML)).contains("†", "contended");
    String json = study.text("report.json");
    assertThat(study.errorsWith("report.json", json.replaceAll(",\\s*\"contended\": true", "")))
        .anyMatch(finding -> finding.toString().contains("contention-unmarked"));
  }

  @Test
  void aTenantThatCameOnlyDuringARunMarksItsTime() {
    Map<String, Integer> idle = Map.of("other_tenants", 0, "utilization_percent", 0);
    JsonNode merged =
        Json.tree(Map.of("before", idle, "during", Map.of("other_tenants", 1), "after", idle));
    Study study =
        rendered(
            record -> {
              if (isWarp(record)) {
                record.set("contention", merged);
              }
            });
    assertThat(study.text(Study.MARKDOWN)).contains("ms†", "Most other processes on it: 1");
  }
}
