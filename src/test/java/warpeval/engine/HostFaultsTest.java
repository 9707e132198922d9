package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Disk;
import warpeval.measure.process.LocalRunner;
import warpeval.measure.process.Runner;
import warpeval.protocol.state.Event;
import warpeval.testing.Programs;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** Hosts that cannot run the current Warp, or any, staged on the CUDA double. */
class HostFaultsTest {
  private static final String HOST = "PRETEND_CUDA_HOST";

  @TempDir Path root;
  private Sandbox box;

  @BeforeEach
  void target() {
    box = new Sandbox(root).withCandidate().file("run.py", Projects.CALLER).withCudaDouble(true);
  }

  @ParameterizedTest
  @CsvSource({
    "'', warp-lang<=1.20.1 (1.17.0 for a driver below 580, false",
    "warp-lang<1.15, 'numpy, warp-lang<1.15, nvidia-ml-py', false",
    "warp-lang==1.9.1, 'numpy, warp-lang==1.9.1, nvidia-ml-py', true"
  })
  void thePreviewNamesOneWarpAndWarnsOfAnOldPin(String declared, String shown, boolean warns) {
    box.file("requirements.txt", "numpy\n" + declared + "\n");
    String preview = box.json("start", "sim").path("message").asText();
    assertThat(preview).contains(shown);
    assertThat(preview.lines().filter(line -> line.contains("Installs")).findFirst().orElseThrow())
        .containsOnlyOnce("warp-lang");
    assertThat(preview.contains("the built-in patches need 1.12")).isEqualTo(warns);
  }

  @ParameterizedTest
  @Tag("heavy")
  @CsvSource({
    "old-driver, 12040, 8, and this one runs 12.4. This driver or GPU needs Warp 1.17.0",
    "old-gpu, 13040, 7, sm_75",
    "no-context, 13040, 8, Failed to acquire primary context"
  })
  void aGpuThatWarpCannotUseIsNamedBeforeTheWorkloadRuns(
      String host, int cuda, int capability, String words) {
    stage(host, cuda, capability);
    box.start("--workload", "exit 1");
    assertThat(box.run("authorize").err())
        .containsSubsequence("Warning: Warp", "cannot use cuda:0", words, "profiling the workload");
    assertThat(probe().device()).isNull();
  }

  @ParameterizedTest
  @Tag("heavy")
  @CsvSource({"old-driver, 12040, 8, ''", "old-gpu, 13040, 7, warp-lang>=1.13"})
  void anOldDriverOrGpuGetsTheReleaseThatRunsOnIt(
      String host, int cuda, int capability, String declared) {
    stage(host, cuda, capability);
    box.file("requirements.txt", declared + "\n");
    // The double has to come before the Warp that the tool installs.
    String theDouble = box.environment.get("PYTHONPATH");
    changeJobs(job -> Map.of("PYTHONPATH", theDouble + ":" + job.environment().get("PYTHONPATH")));
    box.json("start", "sim", "--intent", "any", "--workload", "exit 1");
    box.json("authorize");
    assertThat(probe().warpVersion()).isEqualTo("1.17.0");
    assertThat(probe().device()).as(probe().problem()).isNotNull();
  }

  @Test
  @Tag("heavy")
  void hostsThatShareAHomeShareOnlyPackagesOfTheirOwnPlatform() {
    stage("busy", 13040, 8);
    Programs.run(root, Map.of(), Sandbox.PYTHON, "-m", "venv", "--without-pip", "bare");
    // These two are said to be there, so that only the small NVML binding is fetched.
    for (String name : List.of("numpy", "warp_lang")) {
      Disk.write(
          root.resolve("said/%s-1.20.1.dist-info/METADATA".formatted(name)),
          "Name: %s\nVersion: 1.20.1\n".formatted(name));
    }
    box.environment.put("PYTHONPATH", root.resolve("said").toString());
    List<Integer> folders = new ArrayList<>();
    for (String platform : List.of("linux-x86_64", "linux-x86_64", "linux-aarch64")) {
      box.environment.put("_PYTHON_HOST_PLATFORM", platform);
      String python = root.resolve("bare/bin/python").toString();
      box.evaluate("--python", python, "--workload", "exit 1", "--out", "r" + box.jobs.size());
      folders.add(Disk.list(box.stateFolder().path().resolve("packages")).size());
    }
    assertThat(folders).containsExactly(1, 1, 2);
  }

  @Test
  @Tag("heavy")
  void nothingCountsAgainstWarpUntilTheHostIsSoundAndItsGpuFree() {
    box.file("contacts.py", Projects.uncompilable(Sandbox.ALL_PAIRS))
        .start("--require", "speedup>=1000000");
    box.waive("kd-tree");
    Predicate<Runner.Job> ofWarp = job -> job.environment().containsValue("warp");
    boolean[] broken = {false};
    fault(job -> broken[0] |= ofWarp.test(job), Map.of(HOST, "no-context"));
    assertLacksTheDevice(box.json("authorize"), "cannot use cuda:0");

    fault(ofWarp, Map.of(HOST, "no-context"));
    assertLacksTheDevice(box.json("resume"), "could get no CUDA context");

    box.environment.put(HOST, "busy");
    box.environment.put("PRETEND_CUDA_BYTES", String.valueOf(32L << 30));
    // An eighth of this card is the other tenant's, and the rest just takes a context.
    fault(ofWarp, Map.of("PRETEND_CUDA_BYTES", String.valueOf((100L << 20) * 8 / 7 + 1024)));
    assertLacksTheDevice(box.json("resume"), "ran out of memory while other processes hold 4");

    box.runner = new LocalRunner();
    assertThat(box.json("resume").path("message").asText())
        .contains("INCOMPLETE", "while other processes used the GPU");
    assertThat(box.markdown()).contains("undecided on a shared GPU");
    box.assertValid();

    box.environment.remove(HOST);
    assertThat(box.json("resume").path("message").asText()).contains("ABORT — Threshold speedup");
    assertThat(box.evaluation().selected().get(0).prototypes()).contains("warp");
    box.assertValid();
  }

  private static void assertLacksTheDevice(JsonNode status, String words) {
    assertThat(status.path("message").asText()).contains("INCOMPLETE — missing a CUDA", words);
  }

  private void fault(Predicate<Runner.Job> when, Map<String, String> variables) {
    changeJobs(job -> when.test(job) ? variables : Map.of());
  }

  private void changeJobs(Function<Runner.Job, Map<String, String>> variables) {
    box.runner =
        (authorization, job) -> {
          Map<String, String> environment = new HashMap<>(job.environment());
          environment.putAll(variables.apply(job));
          return new LocalRunner()
              .run(
                  authorization,
                  new Runner.Job(
                      job.command(), job.directory(), environment, job.log(), job.timesItself()));
        };
  }

  /** The double answers Warp, and a small library in the driver's place answers the tool. */
  private void stage(String host, int cuda, int capability) {
    Path folder = root.resolve("driver");
    Disk.write(
        folder.resolve("driver.c"),
        """
        #include "%s"
        int cuDriverGetVersion(int *version) { *version = %d; return 0; }
        int cuDeviceGetAttribute(int *value, int attribute, int device) {
          *value = attribute == 75 ? %d : 0;
          return 0;
        }
        """
            .formatted(
                Sandbox.PROJECT.resolve("src/test/python/harness/fake_libcuda.c"),
                cuda,
                capability));
    Programs.run(folder, Map.of(), "cc", "-shared", "-fPIC", "-o", "libcuda.so.1", "driver.c");
    box.environment.put("LD_LIBRARY_PATH", folder.toString());
    box.environment.put(HOST, host);
  }

  private Event.DeviceProbed probe() {
    return box.evaluation().last(Event.DeviceProbed.class).orElseThrow();
  }
}
