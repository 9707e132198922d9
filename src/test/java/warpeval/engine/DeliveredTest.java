package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.engine.work.Captures;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;
import warpeval.validate.Validator;

/**
 * The demo's simulation, run once to the end on the CUDA double, and the rules that it must keep.
 */
@Tag("python")
class DeliveredTest {
  private static final String SECRET = "hunter2-secret-token";

  private static Sandbox box;
  private static Map<String, String> targetBefore;
  private static JsonNode withoutDevice;
  private static String markdownWithoutDevice;
  private static JsonNode delivered;

  @BeforeAll
  static void evaluate(@TempDir Path root) {
    box =
        new Sandbox(root)
            .withDemo()
            .file(".gitignore", "steps.txt\n")
            .file("steps.txt", "6")
            .file("warp-eval.toml", "")
            .commit()
            .withCudaDouble(false)
            .timingOnly("b1-stage7");
    box.environment.put("API_TOKEN", SECRET);
    targetBefore = box.targetState();
    String workload =
        "python '"
            + box.repo
            + "/drop.py' --spheres 1300 --steps $(cat steps.txt) > '"
            + box.repo
            + "/energy.txt'";
    box.json(
        "start",
        "sim",
        "--python",
        Sandbox.PYTHON,
        "--budget",
        "1s",
        "--objective",
        "latency,memory",
        "--require",
        "time<=10s");
    assertThat(
            box.json(
                    "authorize", "--intent", "optional", "--say", "Go ahead. Should we adopt Warp?")
                .path("missing")
                .asText())
        .isEqualTo("a representative workload");
    withoutDevice =
        box.json(
            "resume",
            "--workload",
            workload,
            "--check",
            "test -n \"$API_TOKEN\" && grep -q kinetic energy.txt");
    markdownWithoutDevice = box.markdown();
    box.withCudaDouble(true);
    delivered = box.json("resume", "warp-evaluation-report");
  }

  private static List<JsonNode> warpRecords() {
    return Disk.text(box.report().resolve("results/b1-stage7.jsonl"))
        .lines()
        .map(line -> Disk.unchecked(() -> Json.MAPPER.readTree(line)))
        .filter(record -> record.path("case").asText().matches("warp(_.*)?"))
        .toList();
  }

  @Test
  void itEndsDeliveredWithACompleteReportWhosePatchesApply() {
    assertThat(delivered.path("state").asText())
        .as(delivered.path("message").asText())
        .isEqualTo("DELIVERED");
    assertThat(delivered.at("/seams/0/status").asText()).isEqualTo("measured");
    assertThat(box.markdown())
        .contains(
            "**Evaluation state:** complete\n",
            "**Criterion time\\<=10s:** (measured) pass",
            "with scipy, which the project does not declare");
    assertThat(
            box.json("validate", "warp-evaluation-report", "--repo", "sim")
                .path("valid")
                .asBoolean())
        .isTrue();
    Disk.list(box.report().resolve("solutions"))
        .forEach(patch -> Programs.git(box.repo, "apply", "--check", patch.toString()));
  }

  @Test
  void whereARecipeAndTheCompilerBothServeBothAreMeasured() {
    SeamState seam = box.evaluation().selected().get(0);
    assertThat(seam.measuredEndToEnd()).isTrue();
    assertThat(seam.prototypes()).containsExactly("warp", "warp-fused");
    assertThat(seam.baselines()).contains("cell-list");
  }

  @Test
  void withoutADeviceItCompilesThePatchAndClaimsNothingOfWarp() {
    assertThat(withoutDevice.path("state").asText()).isEqualTo("INCOMPLETE");
    assertThat(withoutDevice.path("missing").asText()).isEqualTo("a CUDA device");
    assertThat(markdownWithoutDevice)
        .contains(
            "| not measured | — | not measured | — | compiled for CUDA, never run;"
                + " `solutions/b1-warp.patch` |",
            "compiles to PTX");
  }

  @Test
  void resumingRepeatsNoFinishedWork() {
    Evaluation evaluation = box.evaluation();
    assertThat(evaluation.all(Event.Profiled.class)).hasSize(1);
    assertThat(evaluation.all(Event.Measured.class))
        .extracting(each -> each.sweep().stage())
        .containsExactly(5, 7);
    int jobs = box.jobs.size();
    assertThat(box.state("resume")).isEqualTo("DELIVERED");
    assertThat(box.jobs).hasSize(jobs);
  }

  @Test
  void whatDidNotFitTheBudgetIsNotMeasuredButTheWholeWorkloadIs() {
    Sweep sweep = box.evaluation().selected().get(0).sweep().orElseThrow();
    assertThat(sweep.unmeasured()).containsEntry("baseline_cold", "the time budget was spent");
    assertThat(sweep.measurements())
        .extracting(Measurement::name)
        .contains("baseline_workload", "cell-list_workload", "warp_workload");
    assertThat(sweep.sizes().get(0).points())
        .isNotEmpty()
        .allMatch(point -> point.result() == SizeSeries.Result.NOT_MEASURED);
    assertThat(box.markdown()).contains("not measured", "the time budget was spent");
  }

  @Test
  void theReportIsAFunctionOfTheJournal() {
    String before = box.markdown();
    Disk.delete(box.report().resolve("warp-evaluation-report.md"));
    box.json("report");
    assertThat(box.markdown()).isEqualTo(before);
  }

  @Test
  void noFolderOfThisMachineAndNoSecretReachesTheReport() throws IOException {
    try (Stream<Path> files = Files.walk(box.report())) {
      assertThat(files.filter(Files::isRegularFile).map(Disk::text))
          .isNotEmpty()
          .allSatisfy(
              text -> assertThat(text).doesNotContain(SECRET, box.folder.getParent().toString()));
    }
  }

  @Test
  void aFrozenContractCannotBeLoosened() {
    assertThat(box.refusal("resume", "--tolerance", "atol=1")).contains("frozen contract");
    assertThat(box.refusal("resume", "--require", "time<=1min")).contains("thresholds");
    assertThat(box.refusal("waive", "cell-list", "--say", "too fast")).contains("keeps its row");
    Event again = box.evaluation().last(Event.ContractFrozen.class).orElseThrow();
    assertThatThrownBy(() -> box.evaluation().with(again))
        .hasMessageContaining("cannot be replaced");
  }

  @Test
  void rule1OnlyANamedObjectiveGetsASectionAndTheRestIsACost() {
    assertThat(box.markdown()).doesNotContain("### Objective").contains("Costs of the Warp patch");
  }

  @Test
  void rule6EveryBulletSaysWhatKindOfStatementItIs() {
    assertThat(box.markdown().lines().filter(line -> line.startsWith("- ")))
        .hasSizeGreaterThan(15)
        .allMatch(
            line ->
                line.matches("- \\*\\*.*:\\*\\* \\((observed|measured|hypothesis|unknown)\\) .*"));
  }

  @Test
  void rule7TheColdTimerCoversImportAndCompilation() {
    assertThat(warpRecords())
        .extracting(record -> record.path("case").asText())
        .startsWith("warp_cold", "warp");
    JsonNode cold = warpRecords().get(0).path("timing");
    assertThat(cold.path("warmup_discarded").asInt()).isZero();
    assertThat(cold.path("phases_s").fieldNames())
        .toIterable()
        .contains("initialization", "kernels");
    assertThat(
            Stream.of("import", "load_inputs", "first_call")
                .mapToDouble(phase -> cold.path("phases_s").path(phase).asDouble())
                .sum())
        .isCloseTo(cold.path("seconds").asDouble(), Offset.offset(1e-9));
    assertThat(warpRecords().get(1).at("/null_test/synchronized").asBoolean()).isTrue();
  }

  @Test
  void rule11ARecordThatMissedTheDeviceIsDiscarded() {
    ObjectNode real = (ObjectNode) warpRecords().get(1);
    assertThat(new Records(true).objection(real)).isEmpty();
    assertThat(new Records(false).objection(real)).contains("its device is a test double");
    List<Consumer<ObjectNode>> faults =
        List.of(
            record -> record.withObject("/timing/warp_device").put("alias", "cpu"),
            record -> record.withObject("/timing").put("statistic", "wall_clock"),
            record -> record.withObject("/timing").put("launches", 0),
            record -> record.withObject("/null_test").put("pass", false),
            record -> record.withObject("/route").put("served", 0));
    for (Consumer<ObjectNode> fault : faults) {
      ObjectNode record = real.deepCopy();
      fault.accept(record);
      assertThat(new Records(true).objection(record)).isPresent();
    }
    ObjectNode leaking = real.deepCopy();
    leaking.withObject("/null_test").put("pass", false).put("synchronized", false);
    assertThat(new Records(true).objection(leaking))
        .contains("its work went on after the timer had stopped");
  }

  @Test
  void rule11TheShippedValidatorRejectsTheDouble() {
    assertThat(new Validator().validate(box.report(), null).findings())
        .anyMatch(finding -> finding.message().contains("test double"));
  }

  @Test
  void rule12AReportThatRecommendsDoesNotValidate(@TempDir Path copy) {
    assertThat(box.markdown()).contains("\"Go ahead. Should we adopt Warp?\"");
    Disk.copy(box.report(), copy);
    Disk.write(
        copy.resolve("warp-evaluation-report.md"),
        box.markdown().replace("advice follows.", "advice follows. We recommend Warp."));
    assertThat(box.run("validate", copy.toString()).exit()).isEqualTo(1);
  }

  @Test
  void rule13TheTargetIsUnchangedThoughTheWorkloadWritesToItsPath() {
    assertThat(box.targetState()).isEqualTo(targetBefore);
  }

  @Test
  void theDeliveredDriverRunsOnWhatTheReportCarries(@TempDir Path out) {
    Path benchmarks = box.report().resolve("benchmarks");
    Path scratch = box.evaluationFolder().scratch();
    Path records = out.resolve("records.jsonl");
    Path captures = new Captures(scratch).store(box.evaluation().selected().get(0).seam());
    Programs.run(
        out,
        Map.of("PYTHONPATH", "", "PYTHONDONTWRITEBYTECODE", "1"),
        Sandbox.PYTHON,
        benchmarks.resolve("driver_b1.py").toString(),
        "--captures=" + captures,
        "--copies=" + scratch.resolve("copies"),
        "--out=" + records,
        "--seconds=0",
        "--check-a-size",
        "baseline",
        "cell-list");
    assertThat(Disk.text(records).lines().map(Records::parse).filter(each -> !each.has("left_out")))
        .noneMatch(each -> each.has("error"))
        .anyMatch(each -> each.at("/check/outputs").asInt() > 0);
    assertThat(
            List.of(
                "warp_eval/capture/recorder.py",
                "warp_eval/binding/first_look.py",
                "recipes/radius-neighbours/warp_grid.py"))
        .noneMatch(file -> Files.exists(benchmarks.resolve(file)));
  }

  @Test
  void theFirstScreenListsWhatWasTriedAndThePageShowsTheKernelsBesideTheirSource() {
    assertThat(box.markdown().split("\n## ", 2)[0])
        .containsSubsequence(
            "**What is slow:**",
            "| today's code |",
            "| `cell-list`: ",
            "| `warp-fused`: ",
            "**What was checked:**",
            "**What is unknown:**")
        .doesNotContain("torch-cells");
    assertThat(box.markdown())
        .contains("**Never applied:** (observed) `torch-cells` is unavailable");
    String page = Disk.text(box.report().resolve("warp-evaluation-report.html"));
    assertThat(page.substring(page.indexOf("class=\"beside\""), page.indexOf("<details")))
        .containsSubsequence(
            "def touching_pairs(", "b1-warp.patch", "@wp.kernel", "b1-warp-fused.patch", "wp.tid()")
        .doesNotContain("def serve(");
  }
}
