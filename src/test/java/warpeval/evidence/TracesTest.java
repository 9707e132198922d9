package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import warpeval.evidence.packet.Unit;

class TracesTest extends DeskFixture {
  @Test
  void aProfileOfPython2IsRead() {
    Desk.Read read = desk.read(HexFormat.of().parseHex(MarshalFuzzer.OF_PYTHON_2));
    assertThat(read.packet().complete()).isTrue();
    assertThat(read.entries("self_time"))
        .containsExactly("sea.py:8(flow)=500000000", "sea.py:3(ebb)=250000000");
    assertThat(read.value("calls")).isEqualTo((1L << 33) + 1);
  }

  @Test
  void aCallProfileKeepsOwnAndCumulativeTimeApart() {
    Desk.Read binary = desk.read(Fixtures.bytes("cprofile"));
    assertThat(binary.entries("self_time")).containsExactly("a.py:3(f)=250000000");
    assertThat(Stream.of("inclusive_time", "calls", "primitive_calls").map(binary::value))
        .containsExactly(500_000_000L, 2L, 1L);

    Desk.Read text = desk.read(Fixtures.PSTATS + "\n" + Fixtures.PSTATS);
    assertThat(text.value("total_time")).isEqualTo(2_000_000_000L);
    assertThat(text.entries("inclusive_time"))
        .startsWith(
            "C:\\my work\\run (2).py:1(<module>)=2000000000",
            "sim/contacts.py:4(close_pairs)=750000000");
    desk.assertRefused(
        Fixtures.PSTATS + Fixtures.PSTATS.replace("in 2.0", "in 3.0"), "a second run");
  }

  @Test
  void aFunctionThatAShortenedListLacksIsNotZero() {
    String shortened =
        Fixtures.PSTATS
            .replace("time\n", "time\nList reduced from 3 to 2\n")
            .replaceFirst(".*5/2.*\n", "");
    JsonNode result = desk.compare(Fixtures.PSTATS, shortened);
    assertThat(result.path("comparable").asBoolean()).isTrue();
    assertThat(result.path("spans").toString()).contains("<module>").doesNotContain("close_pairs");
  }

  @Test
  void aRecursiveFrameCountsOnce() {
    Desk.Read collapsed = desk.read(Fixtures.COLLAPSED);
    assertThat(collapsed.entries("inclusive_samples"))
        .containsExactly("main (run.py)=100", "draw (view.py)=60", "walk (tree.py)=30");
    assertThat(collapsed.value("self_samples")).isEqualTo(60);

    Desk.Read speedscope = desk.read(Fixtures.SPEEDSCOPE);
    assertThat(speedscope.entries("inclusive_time"))
        .containsExactly("a=6050000", "b (x.py)=2020000");
    assertThat(speedscope.entries("thread_self_time"))
        .containsExactly("a=4000000", "b (x.py)=2000000", "a=30000", "b (x.py)=20000");
    assertThat(desk.read(Fixtures.SPEEDSCOPE.replace("[1,1,4]", "[1,1]")).errors())
        .containsExactly("weight_count");
    assertThat(desk.read(Fixtures.SPEEDSCOPE.replace("[0,2,1]", "[0,7]")).errors())
        .containsExactly("unknown_frame");
  }

  @Test
  void aShareIsOfTheLongestThreadAndACommandLineIsDropped() {
    String owner = "process 7:\"python -c a;b --key hunter2\";thread (%s): t;";
    Desk.Read read =
        desk.read(
            owner.formatted(1) + "f (a.py:1) 40\n" + owner.formatted(2) + "wait (b.py:1) 50\n");
    assertThat(read.imported().costs().profile().totalTime()).isEqualTo(50);
    assertThat(read.json().toString()).contains("process 7").doesNotContain("hunter2");
  }

  @Test
  void deviceWorkIsExactAndGoesToTheOperatorThatLaunchedIt() {
    Desk.Read read = desk.read(Fixtures.PYTORCH);
    assertThat(read.entries("kernel_time")).containsExactly("gemm=40002", "early N/A=5000");
    assertThat(read.value("kernel_busy_time")).isEqualTo(35_000);
    assertThat(read.entries("operator_device_time"))
        .containsExactly("aten::mm=40002", "aten::copy_=3000");
    assertThat(read.value("unattributed_device_time")).isEqualTo(5000);
    assertThat(read.entries("operator_self_time"))
        .containsExactly("aten::mm=60000", "aten::linear=40000", "aten::copy_=10000");
    assertThat(read.entries("peak_allocated")).containsExactly("cuda:0=9000");
    assertThat(read.json().toString() + read.imported().page()).doesNotContain("hunter2");
  }

  @Test
  void manyShuffledEventsNestAsIfTheyWereInOrder() {
    List<String> events = new ArrayList<>();
    for (int step = 0; step < 3000; step++) {
      String event = "{'ph':'X','cat':'cpu_op','name':'%s','ts':%s,'dur':%s}";
      events.addAll(
          List.of(
              Desk.json(event, "outer", step * 10, 10), Desk.json(event, "inner", step * 10, 3)));
    }
    Collections.shuffle(events, new java.util.Random(1));
    Desk.Read read = desk.read(events.toString());
    assertThat(read.entries("operator_self_time"))
        .containsExactly("outer=21000000", "inner=9000000");
    assertThat(List.of(read.level("device_time"), read.level("logical_storage")))
        .containsOnly("unavailable");
    assertThat(read.facts("kernels")).isEmpty();
  }

  @Test
  void aScheduleIsReplayedByPoolAndAlwaysCalledSimulated() {
    Desk.Read read = desk.read(Fixtures.PYPTO);
    assertThat(
            Stream.of(
                    "peak",
                    "peak_cycle",
                    "byte_cycles",
                    "spills",
                    "spill_written",
                    "spill_copy_cycles")
                .map(read::value))
        .containsExactly(5120L, 20L, 348_160L, 1L, 2048L, 30L);
    assertThat(read.json().at("/details/pools/0/ids_at_peak").toString()).isEqualTo("[1,3]");
    assertThat(read.facts("capacity")).isEmpty();
    assertThat(read.packet().findings())
        .isNotEmpty()
        .allMatch(finding -> finding.startsWith("Simulated"));
    assertThat(read.packet().facts())
        .allMatch(fact -> fact.source().equals("simulated") && fact.unit() != Unit.NS);
    assertThat(read.imported().costs().profile().unfit()).contains("simulated");
  }

  @Test
  void aFailedScheduleShowsFragmentationInItsOwnPool() {
    String pool = "'coreType':'AIC','coreIdx':0,'memType':'MEM_L1'";
    String failure =
        "{'eventType':'ALLOC_FAIL','clock':100,%s,'requestSize':%s,'bufferSnapshot':{'capacity':4096,'freeIntervals':[{'size':300},{'size':300}]}},";
    String more =
        Desk.json(failure, pool, 500)
            + Desk.json(failure, pool, 700)
            + Desk.json(
                "{'eventType':'BUFFER_REARRANGE','clock':100,%s,'changes':[{'newEnd':64}]}]}",
                pool);
    Desk.Read read =
        desk.read(Fixtures.PYPTO.replace("SUCCESS", "FAILED").replace("[4]}]}", "[8]}," + more));
    assertThat(read.entries("peak")).containsExactly("AIC 0 MEM_L1=0", "AIV 0 MEM_UB=5120");
    assertThat(
            Stream.of("allocation_failures", "fragmentation_failures", "capacity", "rearrangements")
                .map(read::value))
        .containsExactly(2L, 1L, 4096L, 1L);
    assertThat(read.packet().gaps().toString())
        .contains("8 is freed while it is not live", "never freed", "scheduling failed");
  }
}
