package warpeval.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.testing.Sandbox;

class MainTest {
  @TempDir Path root;

  @Test
  @Tag("python")
  @Timeout(120)
  void aSignalEndsTheWorkloadAndLeavesOneLine() throws Exception {
    Sandbox box = new Sandbox(root).withCandidate().file("run.py", OwnProcess.ENDLESS);
    box.json("start", "sim", "--workload", "python run.py", "--python", Sandbox.PYTHON);
    Process tool = OwnProcess.of(box, "authorize", "--intent", "optional").start();
    try {
      ProcessHandle workload = OwnProcess.awaitWorkload(box);
      tool.destroy();
      tool.waitFor();
      OwnProcess.awaitEnd(workload);
    } finally {
      tool.destroy();
    }
    assertThat(
            Disk.text(box.folder.resolve("stderr")).lines().filter(line -> !line.startsWith("[")))
        .containsExactly(
            "warp-eval: Interrupted. Finished work is kept, and `resume` goes on from there.");
    assertThat(box.state("status")).isEqualTo("RUNNING");
  }

  @Test
  void theStateFolderFollowsHomeRatherThanTheAccount() throws Exception {
    ProcessBuilder builder = OwnProcess.of(new Sandbox(root), "doctor");
    builder.environment().keySet().removeAll(List.of("WARP_EVAL_HOME", "XDG_STATE_HOME", "PATH"));
    builder.environment().put("HOME", root.resolve("my home").toString());
    assertThat(new String(builder.start().getInputStream().readAllBytes(), UTF_8))
        .contains(root.resolve("my home") + "/");
  }
}
