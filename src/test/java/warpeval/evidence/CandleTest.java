package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.packet.Imported;
import warpeval.evidence.packet.Packet;
import warpeval.io.Disk;

class CandleTest extends DeskFixture {
  /** Of the entries vb/w in the family main and vb/z in the family idle, by Python's hashlib. */
  private static final String DIGEST =
      "f525a5288c955466cfe0ca1c5cb074a538cb6df486200470dfd3c07732a9328a";

  private static Candle rooted(int version) {
    return Candle.of(version).measured("r", "", 0, 100);
  }

  private static Candle withManifest(String expectation) {
    return new Candle(
            9,
            "infer",
            "cpu",
            ",'capture_contract':{'gradients':'complete','gradient_contract':{'manifest_sha256':'sha256:"
                + DIGEST
                + "','expected':[{'root':'vb','key':'w','family':'main'},{'root':'vb','key':'z','family':'idle'}],'families':[{'family':'main','expectation':'"
                + expectation
                + "','min_present':1},{'family':'idle','expectation':'inactive','min_present':0}]}}")
        .measured("r", "", 0, 100);
  }

  private static String gradients(String expectation, String state, Object norm) {
    return withManifest(expectation)
        .gradient("w", state, norm)
        .gradient("z", "missing", null)
        .completeAt(100);
  }

  static Stream<Arguments> flaws() {
    String call =
        "{'kind':'edge','edge_kind':'call','from_span':'%s','to_span':'%s','host_duration_ns':%s}";
    String data = "{'kind':'edge','edge_kind':'data','from_tensor':'%s','to_tensor':'t'}";
    String sound = gradients("active", "present", 1);
    return Stream.of(
            List.of("root_count", rooted(6).span("b", "", 0, 9)),
            List.of("measurement_count", Candle.of(6).span("r", "", 0, 9)),
            List.of("open_span", rooted(6).span("a", "r", 0, -1)),
            List.of("unknown_parent", rooted(6).span("a", "x", 0, 9)),
            List.of("span_cycle", rooted(6).span("a", "b", 0, 9).span("b", "a", 0, 9)),
            List.of(
                "children_exceed_parent", rooted(6).span("a", "r", 0, 70).span("b", "r", 0, 70)),
            List.of("child_outside_parent", rooted(9).span("a", "r", 101, 10).completeAt(111)),
            List.of("unknown_span", rooted(6).op("x", "f", "t", 1, 0, 1)),
            List.of(
                "duplicate_allocation",
                rooted(6)
                    .storage("r", "f", "t", 8, 1, 9)
                    .memory("r", "f", "t", "t", 8, "alloc", 2)),
            List.of("unpaired_free", rooted(6).memory("r", "f", "t", "t", 8, "free", 2)),
            List.of("unknown_edge_span", rooted(6).add(call, "r", "x", 1)),
            List.of(
                "operation_outside_span", rooted(9).op("r", "f", "t", 1, 95, 10).completeAt(200)),
            List.of("empty_device_interval", rooted(9).interval("r", 5, 0).completeAt(100)),
            List.of(
                "empty_device_memory_sample",
                rooted(9).add("{'kind':'device_memory','device':'cpu'}").completeAt(100)),
            List.of(
                "allocation_size_mismatch",
                rooted(9)
                    .storage("r", "f", "t", 8, 1, 9)
                    .memory("r", "f", "view", "t", 4, "alloc", 2)
                    .completeAt(100)),
            List.of("unknown_call_edge_span", rooted(9).add(call, "x", "r", 100).completeAt(100)),
            List.of(
                "call_edge_hierarchy_mismatch", rooted(9).add(call, "r", "r", 100).completeAt(100)),
            List.of(
                "call_edge_duration_mismatch",
                rooted(9).span("a", "r", 0, 9).add(call, "r", "a", 8).completeAt(100)),
            List.of("empty_data_edge_endpoint", rooted(9).add(data, "").completeAt(100)),
            List.of("unknown_data_edge_tensor", rooted(9).add(data, "u").completeAt(100)),
            List.of("terminal_missing", rooted(9)),
            List.of("terminal_precedes_evidence", rooted(9).completeAt(99)),
            List.of(
                "failed_without_reason", rooted(9).completeAt(100).replace("complete", "failed")),
            List.of(
                "complete_with_failure_reason",
                rooted(9)
                    .add(
                        "{'kind':'terminal','outcome':'complete','timestamp_ns':100,'reason':'oom'}")),
            List.of("invalid_provenance", rooted(10).completeAt(100).replace("\"fit\"", "\" \"")),
            List.of(
                "activation_coverage_unsupported",
                Fixtures.TEXTS.get("candle-graph 10").replace("\"operations\":\"complete\",", "")),
            List.of(
                "empty_gradient_parameter_key",
                rooted(9).gradient("", "missing", null).completeAt(100)),
            List.of(
                "gradient_state_norm_inconsistent",
                rooted(9).gradient("w", "zero", -0.0).completeAt(100)),
            List.of("duplicate_gradient_event_id", sound.replaceAll("(event_id\":\")\\d+", "$1e")),
            List.of("gradient_contract_missing", sound.replace("gradient_contract", "other")),
            List.of(
                "gradient_contract_without_complete_coverage",
                sound.replace("ts\":\"complete", "ts\":\"partial")),
            List.of("gradient_contract_invalid", sound.replace("idle", "spare")),
            List.of(
                "gradient_contract_invalid", sound.replace("min_present\":1", "min_present\":2")),
            List.of(
                "gradient_manifest_missing_key",
                withManifest("active").gradient("w", "present", 1).completeAt(100)),
            List.of(
                "gradient_manifest_undeclared_key",
                withManifest("active")
                    .gradient("w", "present", 1)
                    .gradient("z", "missing", null)
                    .gradient("q", "missing", null)
                    .completeAt(100)),
            List.of(
                "gradient_manifest_duplicate_key",
                withManifest("active")
                    .gradient("w", "present", 1)
                    .gradient("z", "missing", null)
                    .gradient("z", "missing", null)
                    .completeAt(100)),
            List.of(
                "gradient_inactive_family_leakage",
                withManifest("active")
                    .gradient("w", "present", 1)
                    .gradient("z", "zero", 0)
                    .completeAt(100)),
            List.of("gradient_active_family_below_minimum", gradients("active", "missing", null)),
            List.of(
                "gradient_conditional_family_below_minimum",
                gradients("data_conditional", "zero", 0)),
            List.of(
                "gradient_family_non_finite gradient_active_family_below_minimum",
                gradients("active", "non_finite", null)))
        .map(flaw -> Arguments.of(flaw.get(0), flaw.get(1).toString()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("flaws")
  void aFlawMakesTheTraceUntrustedAndWithholdsItsFindings(String codes, String trace) {
    Desk.Read read = desk.read(trace);
    assertThat(read.errors()).containsExactly(codes.split(" ", -1));
    assertThat(read.packet().findings()).isEmpty();
    assertThat(read.level("host_time")).isEqualTo("invalid");
    assertThat(read.imported().page().status()).isEqualTo("UNTRUSTED");
  }

  @Test
  void whatOnlyLooksLikeAFlawIsTrusted() {
    assertThat(desk.read(gradients("active", "present", 1)).errors()).isEmpty();
    assertThat(desk.read(gradients("data_conditional", "missing", null)).errors()).isEmpty();
    assertThat(
            desk.read(rooted(9).span("a", "r", 0, 70).span("b", "r", 0, 70).completeAt(100))
                .errors())
        .isEmpty();
    Desk.Read alias =
        desk.read(
            rooted(9)
                .storage("r", "f", "t", 8, 1, 9)
                .memory("r", "f", "view", "t", 8, "alloc", 2)
                .completeAt(100));
    assertThat(alias.value("logical_peak")).isEqualTo(8);
  }

  @Test
  void aFailedCaptureIsValidButHasNoFindings() {
    Packet packet =
        desk.read(
                Candle.of(9)
                    .span("r", "", 0, -1)
                    .add("{'kind':'terminal','outcome':'failed','timestamp_ns':5,'reason':'oom'}")
                    .toString())
            .packet();
    assertThat(List.of(packet.trusted(), packet.complete())).containsExactly(true, false);
    assertThat(packet.findings()).isEmpty();
    assertThat(packet.gaps()).anyMatch(gap -> gap.contains("failed (oom)"));
  }

  @Test
  void whatBreaksTheGrammarIsRefusedWithItsLine() {
    desk.assertRefused(Candle.of(7).toString(), "p:1: schema must be one of");
    desk.assertRefused(rooted(6).span("r", "", 0, 1).toString(), "p:4: duplicate_span_id");
    desk.assertRefused(
        rooted(9).add("{'kind':'tensor_stats'}").toString(), "p:4: /9 has no record");
    desk.assertRefused(rooted(9).completeAt(100) + "{}\n", "p:5: a record follows");
  }

  @Test
  void thePacketHasSelfTimesAndSaysWhatIsAbsent() {
    Desk.Read read = desk.read(Candle.step(40));
    assertThat(read.value("measured_total")).isEqualTo(80);
    assertThat(read.entries("span_self_time"))
        .containsExactly("forward=40", "backward=30", "optimizer=10", "update=0");
    assertThat(read.packet().facts()).hasSize(5);
    assertThat(read.packet().gaps()).hasSize(5);
  }

  @Test
  void nsightRowsAreJoinedWhenGiven() {
    List<Imported> read =
        new Evidence(HeapBudget.ofHeap())
            .read(
                List.of(desk.save("k.csv", Fixtures.KERNELS), desk.save("t", Candle.step(40))),
                Disk::name);
    assertThat(read).hasSize(1);
    Desk.Read joined = Desk.checked(read.get(0));
    assertThat(List.of(joined.value("measured_total"), joined.value("kernel_time")))
        .containsExactly(80L, 6_000_000L);
    assertThat(joined.packet().findings())
        .last()
        .asString()
        .contains("void scale<int, 2>(T1), 6.0 ms");
    assertThat(joined.level("device_time")).isEqualTo("partial");
  }

  private JsonNode activations(int rootLength, Consumer<Candle> more) {
    Candle trace = Candle.activations().measured("root", "", 0, rootLength);
    more.accept(trace);
    return desk.read(trace.completeAt(1000)).json().at("/details/activations");
  }

  /** Allocated bytes, live time, their product, and bytes retained. */
  private static List<String> storage(JsonNode activations, int op) {
    return Stream.of(
            "allocated_bytes",
            "storage_live_duration_ns",
            "byte_nanoseconds",
            "retained_bytes_at_measured_end")
        .map(key -> activations.at("/operations/" + op + "/logical_" + key).asText())
        .toList();
  }

  private static Consumer<Candle> twins(String tensor) {
    return trace ->
        trace
            .span("c", "root", 900, 80)
            .op("c", "dup", "tc1", 1, 900, 5)
            .op("c", "dup", "tc2", 1, 910, 5)
            .storage("c", "dup", tensor, 2000, 905, 940);
  }

  @Test
  void eachPlaneHasItsOwnRanking() {
    Desk.Read read = desk.read(Fixtures.TEXTS.get("candle-graph 10"));
    assertThat(read.entries("activation_host_time")).containsExactly("wide=300", "slow=100");
    assertThat(read.entries("activation_device_time")).containsExactly("slow=200", "wide=50");
    assertThat(read.entries("activation_dense_output")).containsExactly("slow=800", "wide=400");
    assertThat(read.entries("activation_byte_nanoseconds"))
        .containsExactly("wide=380000", "slow=140000");
    assertThat(read.json().at("/details/activations/levels").findValuesAsText("level"))
        .containsOnlyOnce("unavailable")
        .containsOnly("complete", "unavailable");
  }

  @Test
  void aStorageGoesToOneOpOrToNone() {
    JsonNode unique = activations(1000, twins("tc1"));
    assertThat(unique.at("/operations/2/id").asText()).isEqualTo("c/op/0");
    assertThat(storage(unique, 2)).containsExactly("2000", "35", "70000", "0");
    assertThat(storage(unique, 3)).containsOnly("0");
    assertThat(unique.at("/levels/device_time/reason").asText()).startsWith("2 of 4");

    JsonNode ambiguous = activations(1000, twins("another"));
    assertThat(ambiguous.path("unattributed_activation_storages").asInt()).isEqualTo(1);
    assertThat(storage(ambiguous, 2)).containsOnly("null");
    assertThat(ambiguous.at("/levels/logical_memory/level").asText()).isEqualTo("partial");
  }

  @Test
  void lifetimesNeedAnEndAndMayExceed64Bits() {
    assertThat(storage(activations(-1, trace -> {}), 0))
        .containsExactly("1000", "null", "null", "null");
    JsonNode kept =
        activations(
            1000,
            trace ->
                trace
                    .memory("b", "slow", "big", "big", 1L << 60, "alloc", 600)
                    .interval("b", 250, 100));
    assertThat(storage(kept, 1))
        .containsExactly(
            "1152921504606847476", "680", "461168601842738930400", "1152921504606846976");
    assertThat(kept.at("/operations/1/device_timings/0/busy_ns").asInt()).isEqualTo(250);
  }

  @Test
  void twoTracesAreComparedBySpanAndByGradient() {
    JsonNode result = desk.compare(Candle.step(60), Candle.step(40));
    assertThat(result.path("comparable").asBoolean()).isTrue();
    assertThat(result.path("total_delta_percent").asDouble()).isEqualTo(-20);
    assertThat(result.path("peak_delta_bytes").isNull()).isTrue();
    assertThat(result.path("spans").findValuesAsText("name"))
        .startsWith("top/update [function]", "top/update/forward [function]/Forward");
    assertThat(result.path("spans").findValuesAsText("delta_ns"))
        .containsExactly("-20", "-20", "0", "0");
    assertThat(result.path("gradients").findValuesAsText("norm_delta")).containsExactly("-20.0");
  }

  @ParameterizedTest
  @CsvSource({
    "fit, other, false, 'entrypoint: fit, then other'",
    "cpu, cuda:0, false, device",
    "mode\":\"a, mode\":\"hunter2, false, tag mode.",
    "build_id\":\"1, build_id\":\"2, true, tag build_id",
    "\"measured\":true, \"measured\":false, false, untrusted"
  })
  void runsThatDifferSayHow(String from, String to, boolean comparable, String warning) {
    JsonNode result = desk.compare(Candle.step(10), Candle.step(90).replace(from, to));
    assertThat(result.path("comparable").asBoolean()).isEqualTo(comparable);
    assertThat(result.path("regressions")).hasSize(comparable ? 1 : 0);
    assertThat(result.path("warnings").toString()).contains(warning).doesNotContain("hunter2");
  }
}
