package warpeval.measure.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Disk;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Scheduler;
import warpeval.protocol.plan.Sbatch;

/** What one machine cannot stage with a real Slurm: a second cluster, and files that show late. */
@Timeout(300)
@EnabledOnOs(OS.LINUX)
class SlurmStandInsTest {
  /** The local cluster has never heard of the job. */
  private static final String ONLY_AFAR = "case \"$*\" in *--clusters=far*) ;; *) exit;; esac\n";

  private static final String RUN_THE_SCRIPT = "for script; do :; done; /bin/sh \"$script\"\n";
  private static final FileTime NEVER = FileTime.fromMillis(0);

  private Cluster cluster;
  private Workspace workspace;

  @BeforeEach
  void start(@TempDir Path root) {
    cluster = new Cluster(root);
    cluster.program("sbatch", "echo '7;far'");
    cluster.program("srun", ONLY_AFAR + RUN_THE_SCRIPT);
    cluster.program("scancel", ONLY_AFAR + "echo \"$*\" >>cancelled");
    queueShows("RUNNING");
    workspace = cluster.workspace("--clusters=far,farther -c 4");
  }

  private void queueShows(String state) {
    cluster.program("squeue", ONLY_AFAR + "echo 'CLUSTER: far'; echo 7 " + state);
  }

  @Test
  void aJobOnAnotherClusterIsFollowedRunInAndCancelledThere() {
    try (var slurm = new Slurm(workspace, Duration.ZERO)) {
      slurm.submit(cluster.sweep, Cluster.shell(workspace, "true"));
      assertThat(slurm.waiting(cluster.sweep)).contains("Slurm job 7 (b1-stage5) is RUNNING");
      assertThat(slurm.run(Cluster.shell(workspace, "echo there")).tail()).isEqualTo("there\n");
      slurm.cancel();
    }
    assertThat(Disk.text(cluster.scratch.resolve("cancelled"))).hasLineCount(2).endsWith(" 7\n");
  }

  @Test
  void aStepEndsWithItsOwnStatusThoughNoFileOfTheNodeShows() {
    cluster.program(
        "srun",
        RUN_THE_SCRIPT
            + "find \"${script%/*}\" -type f ! -name output.log ! -name step.sh -delete");
    try (var slurm = new Slurm(workspace)) {
      Finished step =
          slurm.run(
              Cluster.shell(workspace, "printf '\\nwarp-eval-step-ended 0 1\\nwhy' >&2; exit 3"));
      assertThat(step.status()).isEqualTo(3);
      assertThat(step.tail()).endsWith("\nwhy");
      assertThat(step.seconds()).isPositive();
    }
  }

  @Test
  void aStepThatIsCutShortIsLost() {
    cluster.program("srun", "echo started");
    try (var slurm = new Slurm(workspace)) {
      assertThatThrownBy(() -> slurm.run(Cluster.shell(workspace, "true")))
          .isInstanceOf(Scheduler.JobLost.class);
    }
  }

  /** Listing a folder is what makes an NFS client ask the server, and it leaves an access time. */
  @Test
  void theNodeListsTheCopiesBeforeAStepAndThisHostItsResultsAfterIt() throws IOException {
    Path copies = Disk.folder(workspace.copies());
    Path captures = Disk.folder(cluster.scratch.resolve("captures/seam"));
    Files.setAttribute(copies, "lastAccessTime", NEVER);
    Disk.list(copies);
    assumeTrue(!Files.getAttribute(copies, "lastAccessTime").equals(NEVER), "no access times");
    Files.setAttribute(copies, "lastAccessTime", NEVER);
    try (var slurm = new Slurm(workspace)) {
      Finished step =
          slurm.run(Cluster.shell(workspace, "stat -c %X copies; touch -a -d @0 captures/seam"));
      assertThat(Long.parseLong(step.tail().strip())).isPositive();
    }
    assertThat(Files.getAttribute(captures, "lastAccessTime")).isNotEqualTo(NEVER);
  }

  @Test
  void aCompletedJobsFilesAreWaitedFor() {
    queueShows("COMPLETED");
    cluster.listener = message -> Disk.write(cluster.sweep.resolve(Batch.DONE), "{}");
    try (var slurm = new Slurm(workspace)) {
      slurm.submit(cluster.sweep, Cluster.shell(workspace, "true"));
      assertThat(slurm.await(List.of(cluster.sweep), Duration.ZERO)).isTrue();
      assertThat(slurm.waiting(cluster.sweep)).isEmpty();
    }
    assertThat(cluster.said).singleElement().asString().contains("waiting for its files");
  }

  @ParameterizedTest
  @CsvSource({"COMPLETED, PT0.1S", "TIMEOUT, P1D"})
  void aJobThatLeavesNoResultIsLostAndCancelled(String state, Duration longestDelay) {
    queueShows(state);
    try (var slurm = new Slurm(workspace, longestDelay)) {
      slurm.submit(cluster.sweep, Cluster.shell(workspace, "true"));
      assertThatThrownBy(() -> slurm.waiting(cluster.sweep))
          .hasMessageContaining("is " + state + " and did not finish");
    }
    assertThat(cluster.scratch.resolve("cancelled")).exists();
  }

  @Test
  void thePreviewSaysWhenNoCoresAreNamed() {
    assertThat(List.of("-c8", "-p gpu -n 4", "--cpus-per-gpu=6", "--exclusive"))
        .allMatch(options -> new Sbatch(options).namesCores());
    assertThat(List.of("", "--constraint=a-c", "--exclusive=user", "--nodelist=x -C h100"))
        .noneMatch(options -> new Sbatch(options).namesCores());
    assertThat(cluster.box.start("--runner", "slurm").path("message").asText())
        .contains("--sbatch names none");
  }
}
