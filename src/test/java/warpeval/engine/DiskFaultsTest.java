package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.measure.process.LocalRunner;
import warpeval.protocol.state.Event;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;
import warpeval.testing.Volume;

/** Real file systems that are full or read-only. */
class DiskFaultsTest {
  @TempDir Path root;

  @Test
  @Tag("heavy")
  void aDiskThatFillsDuringAnyKindOfRunLeavesNoVerdictAndTheWorkGoesOn() throws Exception {
    try (Volume disk = Volume.mountedAt(root.resolve("disk"))) {
      Sandbox box =
          new Sandbox(disk.path())
              .file("contacts.py", Projects.uncompilable(Projects.slow(0.1)))
              .file("run.py", Projects.CALLER.replace("1500", "300"))
              .commit()
              .withCudaDouble(true);
      var wreckage = new Wreckage(box);
      disk.fill();
      assertStopsForSpace(box.run(Sandbox.startCommand()));
      disk.free();
      box.start("--fact", "representative=no");
      box.waive("kd-tree");
      disk.fill();
      assertStopsForSpace(box.run("authorize"));
      disk.free();

      Set<String> met = new TreeSet<>();
      box.runner =
          (authorization, job) -> {
            String kind = Disk.name(job.log().getParent()).replaceAll("^\\d+-|\\..*", "");
            boolean onWarp = job.timesItself() && !kind.contains("stage");
            if (met.add(kind + (onWarp ? " on Warp" : ""))) {
              disk.fill();
            }
            return new LocalRunner().run(authorization, job);
          };
      for (Sandbox.Result result = box.run("authorize");
          result.exit() != 0;
          result = box.run("authorize")) {
        assertStopsForSpace(result);
        assertThat(box.state("status")).isEqualTo("RUNNING");
        disk.free();
      }
      assertThat(met)
          .contains(
              "workload-capture", "replay", "audit", "audit on Warp", "b1-stage5", "b1-stage7");
      wreckage.assertDelivered(1);
      assertThat(box.evaluation().selected().get(0).capture()).isPresent();
      System.out.println("The disk was filled before each of " + met);
    }
  }

  @Test
  @Tag("heavy")
  void aFullDiskElsewhereThatOnlyASweepMeetsLeavesNoVerdictEither() {
    Sandbox box =
        new Sandbox(root)
            .file(
                "contacts.py",
                Projects.uncompilable(Projects.slow(0.1))
                    .replace(
                        "    offsets =",
                        """
                            import os
                            if "b1-stage5" in os.getcwd() and os.environ.get("FULL"):
                                os.write(os.open("/dev/full", os.O_WRONLY), b"x")
                            offsets =\
                        """))
            .file("run.py", Projects.CALLER.replace("1500", "300"))
            .commit();
    box.environment.put("FULL", "1");
    box.start("--fact", "representative=no");
    box.waive("kd-tree");
    assertStopsForSpace(box.run("authorize"));
    assertThat(box.evaluation().all(Event.Measured.class)).isEmpty();
    box.environment.remove("FULL");
    assertThat(box.json("resume").path("missing").asText()).isEqualTo("a CUDA device");
  }

  private static void assertStopsForSpace(Sandbox.Result result) {
    assertThat(result.exit()).as(result.out()).isEqualTo(3);
    assertThat(result.err()).contains("warp-eval: A disk is full, at ", "`resume`");
  }

  @Test
  void onAReadOnlyHomeLookingWorksAndEachWriteNamesTheWayOut() throws Exception {
    try (Volume home = Volume.mountedAt(root.resolve("home"))) {
      Sandbox box = new Sandbox(home.path()).withCandidate().withoutProcesses();
      box.start();
      home.makeReadOnly();
      assertThat(box.state("status")).isEqualTo("AWAITING_AUTHORIZATION");
      assertThat(box.json("list").path("evaluations")).hasSize(1);
      for (String command : List.of("authorize", "demo", "start sim")) {
        Sandbox.Result refused = box.run(command.split(" ", -1));
        assertThat(refused.exit()).isEqualTo(3);
        assertThat(refused.err()).contains("cannot be written. Set WARP_EVAL_HOME");
      }

      box.environment.put("WARP_EVAL_HOME", root.resolve("state").toString());
      box.start();
      assertThat(box.refusal("authorize")).contains("Give --out a folder");
      assertThat(box.state("resume", "--out", root.resolve("report").toString()))
          .isEqualTo("INCOMPLETE");
      assertThat(box.run("validate", root.resolve("report").toString()).exit()).isZero();
    }
  }
}
