package warpeval.measure.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Quoting;
import warpeval.measure.process.HostProbes;
import warpeval.testing.Programs;

/** Single jobs on the real Slurm that {@code scripts/with-slurm} starts. Its node has two cores. */
@Tag("heavy")
@Timeout(300)
@EnabledIfEnvironmentVariable(named = "WARP_EVAL_TEST_SLURM", matches = "1")
class SlurmJobsTest {
  private static final String CORES = "echo $SLURM_CPUS_ON_NODE ${SLURM_CPUS_PER_TASK:-unset}";

  private Cluster cluster;

  @BeforeEach
  void start(@TempDir Path root) {
    cluster = new Cluster(root);
  }

  private String queued(Workspace workspace) {
    String name = "--name=warp-eval-" + workspace.owner();
    return Programs.run(
        cluster.scratch, Map.of(), "squeue", "--all", "--noheader", "--states=PD,R", name);
  }

  @Test
  void aJobInAHiddenPartitionIsFoundAndCancelledWhateverTheUsersVariables() {
    // Nothing is hidden from root.
    if (System.getProperty("user.name").equals("root")) {
      Path real = HostProbes.find("squeue", System.getenv()).orElseThrow();
      cluster.program(
          "squeue",
          "exec setpriv --reuid=65534 --regid=65534 --clear-groups %s \"$@\""
              .formatted(Quoting.shell(real.toString())));
    }
    cluster.box.environment.putAll(
        Map.of(
            "SQUEUE_PARTITION", "all",
            "SQUEUE_ACCOUNT", "other",
            "SCANCEL_PARTITION", "all",
            "SBATCH_ARRAY_INX", "1-2",
            "SBATCH_WAIT", "1"));
    Workspace workspace = cluster.workspace("--partition=unlisted --hold");
    try (var slurm = new Slurm(workspace, Duration.ZERO)) {
      slurm.submit(cluster.sweep, Cluster.shell(workspace, "true"));
      assertThat(slurm.waiting(cluster.sweep).orElseThrow()).endsWith("is PENDING");
      assertThat(queued(workspace)).hasLineCount(1);
      slurm.cancel();
      assertThat(queued(workspace)).isEmpty();
    }
  }

  @Test
  void aStepHasTheCoresThatASweepHasWhateverTheUsersVariables() {
    cluster.box.environment.putAll(Map.of("SRUN_CPUS_PER_TASK", "1", "SLURM_EXACT", "1"));
    Workspace workspace = cluster.workspace("--cpus-per-task=2");
    try (var slurm = new Slurm(workspace)) {
      assertThat(slurm.run(Cluster.shell(workspace, CORES)).tail()).isEqualTo("2 2\n");
      var sweep = Cluster.shell(workspace, CORES);
      slurm.submit(cluster.sweep, sweep);
      slurm.await(List.of(cluster.sweep), Duration.ofDays(1));
      assertThat(sweep.log()).hasContent("2 2");
    }
    assertThat(cluster.said).noneMatch(line -> line.contains("names no cores"));
  }

  @Test
  void optionsThatNameNoCoresGetAsManyAsFitAndThatIsSaid() {
    Workspace workspace = cluster.workspace("--comment=none");
    try (var slurm = new Slurm(workspace)) {
      assertThat(slurm.run(Cluster.shell(workspace, CORES)).tail()).isEqualTo("2 unset\n");
    }
    assertThat(cluster.said).anyMatch(line -> line.contains("each job asks for at least 2"));
  }
}
