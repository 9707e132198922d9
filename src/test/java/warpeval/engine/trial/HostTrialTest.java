package warpeval.engine.trial;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.engine.trial.Step.Outcome;
import warpeval.engine.trial.TrialResults.Verdict;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.measure.process.OnStop;
import warpeval.recipes.Recipes;
import warpeval.testing.Sandbox;

/** {@code doctor --trial}. That each Python check can fail is shown beside it, in pytest. */
class HostTrialTest {
  private static final String SECRET = "hunter2-secret-token";

  @TempDir Path root;
  private Sandbox box;

  @BeforeEach
  void enter() {
    box = new Sandbox(root);
  }

  private Sandbox.Result trial(String... options) {
    return box.run(Sandbox.with(List.of("doctor", "--trial", "--python", Sandbox.PYTHON), options));
  }

  private JsonNode file() {
    return Disk.json(box.folder.resolve("warp-eval-trial.json"));
  }

  /** One field of each step, by the step's name. */
  private Map<String, String> steps(String field) {
    Map<String, String> found = new LinkedHashMap<>();
    file().path("steps").forEach(s -> found.put(s.path("name").asText(), s.path(field).asText()));
    return found;
  }

  @Test
  @Tag("heavy")
  void theWholeTrialPassesOnTheDouble() {
    box.withCudaDouble(true);
    // The double's kernels share the cores with the other tests.
    Sandbox.Result result = trial("--budget", "1h", "--json");

    assertThat(result.exit()).as(result.out()).isZero();
    assertThat(result.json()).isEqualTo(file());
    assertThat(file().path("verdict").asText()).isEqualTo("proven");
    assertThat(file().at("/device/name").asText()).isEqualTo("CUDA test double");
    assertThat(file().path("versions").fieldNames()).toIterable().contains("warp-lang", "numpy");
    Map<String, String> outcomes = steps("outcome");
    assertThat(outcomes.remove("driver calls")).isEqualTo("skipped");
    assertThat(outcomes.remove("PyTorch tensors")).isEqualTo("skipped");
    assertThat(outcomes.values()).containsOnly("passed");
    assertThat(outcomes).containsKeys("device", "stopwatch", "device memory", "demo", "validate");
    assertThat(Recipes.of(box.bundle).all())
        .allSatisfy(recipe -> assertThat(outcomes).containsKey("recipe " + recipe.name()));
    assertThat(outcomes.keySet()).filteredOn(name -> name.startsWith("program ")).hasSize(12);
    assertThat(steps("detail")).containsEntry("demo", "DELIVERED");
  }

  @Test
  @Tag("python")
  void itGoesOnAfterCrashesAndNeverTakesTheDoubleForAGpu() {
    Path bundle = root.resolve("bundle");
    Disk.copy(box.bundle.root(), bundle);
    Recipes.of(box.bundle)
        .all()
        .forEach(each -> Disk.delete(bundle.resolve("templates/recipes/" + each.name())));
    Path programs = bundle.resolve("scripts/warp_eval/trial/programs");
    Disk.list(programs).stream().filter(each -> !each.endsWith("waves.py")).forEach(Disk::delete);
    Disk.write(programs.resolve("crash.py"), "import os\nos.kill(os.getpid(), 11)\n");
    Disk.write(
        programs.resolve("leak.py"),
        "import os\nraise OSError(os.environ['API_TOKEN'] + ' in ' + os.getcwd())\n");
    Path workload = bundle.resolve("examples/particles/drop.py");
    Disk.write(workload, "raise SystemExit('the box is broken')\n" + Disk.text(workload));
    box.bundle = new Bundle(bundle);
    box.withCudaDouble(false).environment.put("API_TOKEN", SECRET);

    Sandbox.Result result = trial("--budget", "1h");

    assertThat(result.exit()).as(result.err()).isEqualTo(1);
    assertThat(result.out()).contains("passed on CPU", "This host is not proven: 3 steps failed.");
    assertThat(file().path("device").isNull()).isTrue();
    assertThat(steps("outcome"))
        .containsAllEntriesOf(
            Map.of(
                "device", "not_run",
                "stopwatch", "not_run",
                "device memory", "not_run",
                "PyTorch tensors", "not_run",
                "program crash", "failed",
                "program leak", "failed",
                "program waves", "passed_on_cpu",
                "demo", "failed",
                "validate", "passed"));
    assertThat(steps("detail")).containsEntry("program crash", "it crashed with signal 11");
    assertThat(steps("error").get("program crash")).contains("crash.py\", line 2");
    assertThat(steps("error").get("program leak")).contains("OSError: [withheld] in $STATE/");
    assertThat(steps("error").get("demo")).contains("the box is broken");
    assertThat(file().toString()).doesNotContain(SECRET, box.stateFolder().path().toString());
  }

  @Test
  void aHostWhereNothingRunsStillGetsItsFileAndNothingElse() {
    box.withoutProcesses();

    assertThat(trial().exit()).isEqualTo(1);
    assertThat(steps("outcome"))
        .containsEntry("Python and Warp", "failed")
        .containsEntry("recipe k-nearest", "not_run")
        .containsEntry("demo", "failed");
    assertThat(file().path("checks")).isNotEmpty();
    trial();
    assertThat(Disk.list(box.folder))
        .map(Disk::name)
        .containsExactly("warp-eval-trial-2.json", "warp-eval-trial.json");
    assertThat(box.refusal("status")).contains("No evaluation was started from this folder");
  }

  @Test
  void noJobOutlastsTheBudget() {
    var running = new AtomicInteger();
    box.runner =
        (authorization, job) -> {
          running.incrementAndGet();
          try {
            new CountDownLatch(1).await();
            return 0;
          } catch (InterruptedException stopped) {
            running.decrementAndGet();
            throw OnStop.interrupted(stopped);
          }
        };

    Sandbox.Result result = trial("--budget", "4s");

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out()).contains("is not proven", "a larger --budget");
    assertThat(running).hasValue(0);
    assertThat(List.of("Python and Warp", "demo"))
        .map(steps("detail")::get)
        .isSubsetOf("it was ended at its time limit", Trial.NO_TIME);
  }

  @Test
  void anInterruptEndsTheTrialAndLeavesTheFile() {
    box.runner =
        (authorization, job) -> {
          throw OnStop.interrupted(new InterruptedException());
        };

    assertThat(trial().err()).contains("Interrupted");
    assertThat(box.jobs).hasSize(1);
    assertThat(file().path("verdict").asText()).isEqualTo("unfinished");
  }

  @Test
  void onlyAFullSetOfPassesOnAGpuProvesAHost() {
    Step passed = Step.of("a", Outcome.PASSED, "");
    Step skipped = Step.of("b", Outcome.SKIPPED, "");

    assertThat(Verdict.of(List.of(passed, skipped), false)).isEqualTo(Verdict.PROVEN);
    assertThat(Verdict.of(List.of(passed, skipped), true)).isEqualTo(Verdict.NO_GPU);
    assertThat(Verdict.of(List.of(passed, Step.notRun("c", "")), false))
        .isEqualTo(Verdict.UNFINISHED);
    assertThat(Verdict.of(List.of(passed, Step.failed("c", "", "")), true))
        .isEqualTo(Verdict.FAILED);
  }

  @Test
  void theFileNamesNeitherTheUserNorTheirIndex() {
    box.environment.putAll(Map.of("USER", "ada", "HOME", "/nfs/u17"));
    String output = "/nfs/u17/env, /tmp/cache_ada, https://me:pw@index.example/ada adapts";
    box.runner =
        (authorization, job) -> {
          Disk.write(job.log(), output);
          return 1;
        };

    trial();
    assertThat(steps("error").get("Python and Warp"))
        .contains("$HOME/env, /tmp/cache_$USER, https://[withheld]@index.example/$USER adapts");
    assertThat(file().toString()).doesNotContain("u17", "_ada", "me:pw");
  }

  @Test
  void badOptionsAreRefusedBeforeAnyWork() {
    assertThat(box.refusal("doctor", "--out", "x.json")).contains("Add --trial");
    assertThat(box.refusal("doctor", "--trial", "--out", ".")).contains("Pass --out with a file");
    assertThat(box.refusal("doctor", "--trial", "--device", "cpu")).contains("--device");
    assertThat(box.refusal("doctor", "--trial", "--budget", "soon")).contains("--budget");
    assertThat(box.refusal("doctor", "--trial", "--python", "./none")).contains("--python");
    assertThat(box.jobs).isEmpty();
    assertThat(Disk.list(box.folder)).isEmpty();
  }
}
