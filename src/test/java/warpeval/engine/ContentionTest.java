package warpeval.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warpeval.cli.OwnProcess;
import warpeval.io.Disk;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** Two commands on one evaluation, and two evaluations on one GPU. */
@Timeout(1800)
class ContentionTest {
  @TempDir Path root;

  @Test
  @Tag("python")
  void aSecondCommandMayLookButNotWriteAndAKilledFirstLeavesNeitherLockNorWorkload()
      throws Exception {
    Sandbox box = new Sandbox(root).withCandidate().file("run.py", OwnProcess.ENDLESS);
    box.start();
    Process first = OwnProcess.of(box, "authorize").start();
    try {
      ProcessHandle workload = OwnProcess.awaitWorkload(box);
      String journal = Disk.text(box.evaluationFolder().journal());
      for (String command : List.of("resume", "authorize", "report", "waive threads --say no")) {
        assertThat(box.refusal(command.split(" ", -1))).contains("Another command is working");
      }
      assertThat(box.run("status").out()).contains("another command is at stage 2");
      assertThat(box.json("clean").path("removed")).isEmpty();
      assertThat(box.evaluationFolder().journal()).content(UTF_8).isEqualTo(journal);
      assertThat(workload.isAlive()).isTrue();

      first.destroyForcibly().waitFor();
      OwnProcess.awaitEnd(workload);
      assertThat(Files.exists(box.folder.resolve("pid.outlasted"))).isFalse();
    } finally {
      first.destroyForcibly();
    }
    assertThat(box.run("status").out()).contains("stopped at stage 2");
    box.json("report");
  }

  /** The first to run its workload on Warp stays in it, so that the other has to wait. */
  @Test
  @Tag("trial")
  void twoEvaluationsTakeTurnsOnOneGpu() throws Exception {
    Path turns = root.resolve("turns");
    List<Sandbox> boxes = new ArrayList<>();
    List<Process> commands = new ArrayList<>();
    for (String name : List.of("one", "other")) {
      Sandbox box =
          new Sandbox(root.resolve(name))
              .withCudaDouble(true)
              .file("contacts.py", Projects.slow(0.1))
              .file(
                  "run.py",
                  Projects.CALLER.replace("1500", "300")
                      + """
                      import os, time
                      if os.environ.get("CONTACTS_CLOSE_PAIRS_ROUTE") == "warp":
                          with open(os.environ["TURNS"], "a", buffering=1) as turns:
                              first = not turns.tell()
                              print("in", file=turns)
                              time.sleep(90 if first else 1)
                              print("out", file=turns)
                      """);
      box.environment.put("TURNS", turns.toString());
      box.environment.put("GPU_LOCK", root.resolve("gpu.lock").toString());
      box.start("--fact", "representative=no");
      boxes.add(box);
      commands.add(OwnProcess.withCudaDouble(box, "authorize").start());
    }
    for (Process command : commands) {
      assertThat(command.waitFor()).isZero();
    }
    assertThat(Disk.text(turns)).matches("(in\nout\n){2,}");
    assertThat(boxes)
        .allSatisfy(box -> assertThat(box.state("status")).isEqualTo("DELIVERED"))
        .anySatisfy(
            box ->
                assertThat(box.folder.resolve("stderr"))
                    .content(UTF_8)
                    .contains("waiting for the GPU"));
  }
}
