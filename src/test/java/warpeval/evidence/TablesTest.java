package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Profile;

/** The tables that people and spreadsheets save: Nsight's, and the profile written by hand. */
class TablesTest extends DeskFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        {"Total_MS": 2000, "other": 1, "stages": [
          {"name": "snap", "latency_ms": "7.5", "peakMemoryMiB": 40}, // the seam
          {"name": "draw", "latency_ms": 1200.5},]}
        """,
        "name,latency_ms,peak_memory_mib\nsnap,7.5,40\ndraw,\"1,200.5\",\ntotal,\"2,000\",\n",
        "Week 12;;\n\n"
            + "Stage;Latency (ms);Peak memory (MiB)\n"
            + "snap;7,5;40\n"
            + ";;\n"
            + "draw;1.200,5;n/a\n"
            + "Total;2.000\n",
        "peak_memory_mib\tname\tlatency_ms\n40\tsnap\t7.5\n\tdraw\t1200.5\n-\ttotal\t2000\n",
        "| name | latency_ms | peak_memory_mib |\n"
            + "|---|---:|---|\n"
            + "| snap | 7.5 | 40 |\n"
            + "| draw | 1 200.5 | |\n"
            + "| **Total** | 2000 | |\n"
      })
  void everyUsualSpellingGivesTheSameProfile(String text) {
    Profile profile = desk.read(text).imported().costs().profile();
    assertThat(profile.totalTime()).isEqualTo(2.0);
    assertThat(profile.unfit()).isNull();
    assertThat(profile.stages())
        .containsExactly(
            new Profile.StageCost("snap", 0.0075, 40 * Figures.MIB),
            new Profile.StageCost("draw", 1.2005, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "My kernels;;;\n\n"
            + "NAME;TOTAL TIME (NS);INSTANCES;TIME (%)\n"
            + "void scale<int, 2>(T1);6.000.000;1.200;60,0\n"
            + ";;;\n"
            + "gemm;4.000.000;8;40,0\n"
            + "Total;10.000.000;;\n",
        "Time(%),Total Time (ms),Instances,Name\n"
            + "60.0,6.000,\"1,200\",\"void scale<int, 2>(T1)\"\n"
            + "40.0,4.000,8,gemm\n",
        "Time (%);Total Time (µs);Instances;Name\n"
            + "60,0;6.000;1200;void scale<int, 2>(T1)\n"
            + "40,0;4.000;8;gemm\n",
        " Time (%)  Total Time  Instances  Name\n"
            + " --------  ----------  ---------  ----\n"
            + " 60.0  6,000,000  1,200  void scale<int, 2>(T1)\n"
            + " 40.0  4,000,000  8  gemm\n"
      })
  void everyUsualSpellingGivesTheSameKernels(String text) {
    assertThat(desk.read(text).json()).isEqualTo(desk.read(Fixtures.KERNELS).json());
    assertThat(desk.read(text).entries("kernel_calls"))
        .containsExactly("void scale<int, 2>(T1)=1200", "gemm=8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "name;latency_ms~snap;1,200~ | p:2: 1,200 could hold a decimal or a thousands",
        "name;latency_ms~snap;1.200~ | decimal or a thousands",
        "name,latency_ms~snap,7,5~ | more cells",
        "name,latency_ms~snap,7 ms~ | without a unit",
        "name,latency_ms~snap,-7~ | not negative",
        "name,latency_ms~snap,7~total,9~Total,16~ | two different totals",
        "name,latency_ms~snap,7~total,5~ | longer than total_ms",
        "{\"stages\": [{\"name\": \"a\", \"latency_ms\": true}]} | not a number",
        "{\"total_ms\": 1, \"TOTAL_MS\": 1} | given twice",
        "Total (MB),Count,Operation~#REF!,2,[CUDA memset]~ | p:2: the row has no name, or its"
            + " total",
        "Time (%),Total Time (ns),Instances,Name~100,5,1,a~100,6,1,a~ | twice"
      })
  void whatIsAmbiguousOrBrokenIsRefused(String text, String message) {
    desk.assertRefused(text.replace('~', '\n'), message);
  }

  @Test
  void aTextFileHoldsSeveralReportsAndASkippedOneIsNoZero() {
    Desk.Read read = desk.read(Fixtures.NSIGHT_TEXT);
    assertThat(
            Stream.of(
                    "total_api_time",
                    "total_kernel_time",
                    "device_busy_time",
                    "total_memory_operation_bytes")
                .map(read::value))
        .containsExactly(4_000_000L, 800L, 1000L, 2_500_000L);
    assertThat(read.facts("nvtx_rows")).isEmpty();
    assertThat(read.packet().gaps()).anyMatch(gap -> gap.contains("no data for nvtx_sum"));
  }

  @Test
  void lookAlikeReportsAreToldApart() {
    String calls = "Time (%),Total Time (ns),Num Calls,Name\n100.0,50,1,";
    assertThat(desk.read(calls + "poll\n").value("total_os_runtime_time")).isEqualTo(50);
    assertThat(desk.read(calls + "cuInit\n").value("total_api_time")).isEqualTo(50);
    assertThat(
            desk.read("Total,Operations,Average,Operation\n2.0,1,2.0,[CUDA memset]\n")
                .value("total_memory_operation_bytes"))
        .isEqualTo(2048);
    assertThat(
            desk.read(Fixtures.KERNELS.replace("cuda_gpu_kern_sum", "cuda_other_sum"))
                .packet()
                .facts())
        .isEmpty();
  }

  @Test
  void pstatsCopiedFromAWebPageReadsTheSame() {
    assertThat(desk.read(Fixtures.PSTATS.replace(' ', '\u00A0')).json())
        .isEqualTo(desk.read(Fixtures.PSTATS).json());
  }

  @Test
  void thePercentsShowThatWholeRowsAreMissing() {
    assertThat(desk.read(Fixtures.KERNELS.replaceFirst("40.0.*\n", "")).packet().complete())
        .isFalse();
  }
}
