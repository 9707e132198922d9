package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.measure.process.Runner;
import warpeval.measure.workspace.GpuUse;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** Work without Warp, while another evaluation holds the GPU's lock. */
@Tag("python")
@Timeout(900)
@EnabledOnOs(OS.LINUX)
class GpuWorkloadLockTest {
  private static final String HOLD =
      "import fcntl, sys; f = open(sys.argv[1], 'w'); fcntl.flock(f, fcntl.LOCK_EX);"
          + " print(flush=True); sys.stdin.read()";

  /** It goes no further without the lock, so a run that is not made to give way fails the test. */
  private static final String LOAD_THE_DRIVER =
      """
      import mmap, os, time
      assert os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] == "false"
      with open("libcuda.so.1", "rb") as file:
          driver = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
      if "WARP_EVAL_LOCK_HELD" not in os.environ:
          time.sleep(120)
          raise SystemExit("it ran without the lock")
      """;

  private Sandbox box;
  private Process other;

  @BeforeEach
  void holdTheLock(@TempDir Path root) throws IOException {
    box = new Sandbox(root).file("contacts.py", Projects.uncompilable(Projects.slow(0.1)));
    other = new ProcessBuilder(Sandbox.PYTHON, "-c", HOLD, box.environment.get("GPU_LOCK")).start();
    assertThat(other.getInputStream().read()).isEqualTo('\n');
  }

  @AfterEach
  void letGo() {
    other.destroyForcibly();
  }

  /** Returns the exit statuses of the workload's runs. The lock is let go once a job wants it. */
  private List<Integer> evaluateUntil(String prelude, Predicate<Runner.Job> last) {
    box.file("run.py", prelude + Projects.CALLER.replace("1500", "300"));
    List<Integer> statuses = new ArrayList<>();
    Runner real = box.runner;
    box.runner =
        (authorization, job) -> {
          if (last.test(job)) {
            throw new HostError("Far enough.");
          }
          if (job.environment().containsKey(GpuUse.LOCK)) {
            letGo();
          }
          int status = real.run(authorization, job);
          if (job.log().toString().contains("-workload-")) {
            statuses.add(status);
          }
          return status;
        };
    box.start("--fact", "representative=no");
    box.waive("kd-tree");
    Sandbox.Result stopped = box.run("authorize");
    assertThat(stopped.err()).as(stopped.out()).contains("Far enough.");
    return statuses;
  }

  @Test
  @Tag("heavy")
  void aWorkloadThatLoadsCudaGivesWayAndThenRunsUnderTheLockToItsSweep() {
    box.file("libcuda.so.1", "a driver");
    List<Integer> statuses =
        evaluateUntil(LOAD_THE_DRIVER, job -> job.command().contains("warp_eval.sweep.batch"));
    assertThat(statuses.get(0)).as("ended by SIGTERM").isEqualTo(143);
    assertThat(statuses.subList(1, statuses.size())).hasSizeGreaterThan(3).containsOnly(0);
    JsonNode plan = Disk.json(box.jobs.get(box.jobs.size() - 1).directory().resolve("plan.json"));
    assertThat(plan.path("device").asText()).isEqualTo("cuda:0");
  }

  @Test
  void aWorkloadOnTheHostNeverWantsTheLock() {
    assertThat(evaluateUntil("", job -> job.log().toString().contains("-replay")))
        .isNotEmpty()
        .containsOnly(0);
    assertThat(other.isAlive()).isTrue();
  }
}
