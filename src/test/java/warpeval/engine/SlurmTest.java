package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Programs;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** Against the real Slurm that {@code scripts/with-slurm} starts. */
@Tag("heavy")
@EnabledIfEnvironmentVariable(named = "WARP_EVAL_TEST_SLURM", matches = "1")
class SlurmTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path root) {
    box = Projects.twoSeams(new Sandbox(root)).commit().withCudaDouble(true);
    String preview =
        box.start(
                "--budget",
                "1h",
                "--workload",
                "test -n \"$SLURM_JOB_ID\" && python run.py",
                "--fact",
                "representative=no",
                "--runner",
                "slurm",
                "--sbatch",
                "--exclusive --comment='two words'")
            .path("message")
            .asText();
    box.waive("kd-tree");
    assertThat(preview).contains("Slurm: sbatch --exclusive --comment='two words'");
  }

  private String slurm(String... command) {
    return Programs.run(box.folder, Map.of(), command).strip();
  }

  private List<String> queued(String format) {
    return slurm("squeue", "--noheader", "--states=PENDING,RUNNING", "--format=" + format)
        .lines()
        .toList();
  }

  @Test
  void twoSeamsAreQueuedTogetherAndTheLossOfOneJobIsAGapThatResumeFills() {
    giveSweepsAnotherCard();
    assertThat(box.state("authorize", "--wait", "0s", "--budget", "1s")).isEqualTo("RUNNING");
    assertThat(queued("%k")).containsExactly("two words", "two words");
    String doomed = queued("%i").stream().max(Comparator.comparing(Integer::valueOf)).orElseThrow();
    slurm("scancel", doomed);
    assertThat(box.run("status").out())
        .contains("with the cluster", "(b1-stage5) is", "Slurm job " + doomed);

    JsonNode lost = box.json("resume", "--wait", "1h");
    assertThat(lost.path("state").asText()).isEqualTo("INCOMPLETE");
    assertThat(lost.path("message").asText())
        .contains("Slurm job " + doomed + " (b2-stage5) is CANCELLED");
    assertThat(box.evaluation().selected())
        .extracting(SeamState::measuredEndToEnd)
        .containsExactly(true, false);

    JsonNode done = box.json("resume");
    assertThat(done.path("state").asText())
        .as(done.path("message").asText())
        .isEqualTo("DELIVERED");
    assertThat(box.evaluation().all(Event.Measured.class)).hasSize(4);
    assertThat(queued("%i")).isEmpty();
    assertThat(box.evaluation().last(Event.DeviceProbed.class).orElseThrow().device().name())
        .doesNotContain("another");
    assertThat(box.evaluation().last(Event.Combined.class).orElseThrow().sweep().measurements())
        .filteredOn(measurement -> measurement.name().equals("warp_workload"))
        .singleElement()
        .satisfies(whole -> assertThat(whole.device().name()).endsWith("of another model"));
  }

  /** A sweep is a batch script, and the probe is a step of another job. */
  private void giveSweepsAnotherCard() {
    Path own = box.folder.resolve("double");
    Disk.copy(Path.of(box.environment.put("PYTHONPATH", own.toString())), own);
    Path board = own.resolve("pretend_cuda/board.py");
    Disk.write(
        board,
        Disk.text(board)
            + "NAME += '' if 'SLURM_STEP_ID' in os.environ else ' of another model'\n");
  }

  @Test
  void anInterruptionCancelsOurJobsAndNoOthers() throws InterruptedException {
    String stranger =
        slurm("sbatch", "--parsable", "--exclusive", "--output=/dev/null", "--wrap", "sleep 300");
    var command = new Thread(() -> box.run("authorize"));
    command.start();
    while (queued("%i").size() < 2 && command.isAlive()) {
      Thread.sleep(100);
    }
    assertThat(queued("%j")).anyMatch(name -> name.startsWith("warp-eval-"));
    command.interrupt();
    command.join();
    assertThat(queued("%i")).containsExactly(stranger);
    slurm("scancel", stranger);
    assertThat(box.state("status")).isEqualTo("RUNNING");
  }

  @Test
  void optionsThatSbatchRefusesAreAGapWithItsWords() {
    assertThat(box.json("authorize", "--sbatch", "--partition=nowhere").path("message").asText())
        .contains("INCOMPLETE", "sbatch refused the job", "Check --sbatch");
  }
}
