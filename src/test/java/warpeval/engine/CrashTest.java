package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warpeval.cli.OwnProcess;
import warpeval.io.Disk;
import warpeval.testing.Edits;
import warpeval.testing.Killer;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;
import warpeval.testing.Stored;

/** The tool is killed without warning, again and again within one evaluation. */
@Timeout(3600)
class CrashTest {
  /** A resumed command writes these again before it gets to new work. */
  private static final Set<String> REPEATED = Set.of("stage_began", "environment_ready", "watched");

  @TempDir Path root;

  private static Sandbox oneSeam(Path root, String source) {
    Sandbox box =
        new Sandbox(root)
            .file("contacts.py", source)
            .file("run.py", Projects.CALLER.replace("1500", "300"))
            .commit()
            .withCudaDouble(true);
    box.start("--fact", "representative=no");
    return box;
  }

  @Test
  @Tag("heavy")
  void killedAfterSomeEventsAndWithinASweepItLosesNothing() throws Exception {
    Sandbox box = oneSeam(root, Projects.uncompilable(Projects.slow(0.1)));
    box.waive("kd-tree");
    var wreckage = new Wreckage(box);
    Set<String> pending =
        new HashSet<>(Set.of("approved", "profiled", "contract_frozen", "measured", "compiled"));
    while (!pending.isEmpty()) {
      wreckage.inspect(new Killer(box).run(afterAnyOf(pending), "authorize").orElseThrow());
    }
    Process tool = OwnProcess.withCudaDouble(box, "resume").start();
    while (tool.isAlive() && !hasFinishedAWarpCase(box)) {
      Thread.sleep(20);
    }
    List<ProcessHandle> children = tool.descendants().toList();
    tool.destroyForcibly().waitFor();
    wreckage.inspect(children);
    assertThat(children).isNotEmpty();
    assertThat(wreckage.finishedCases()).isPositive();
    wreckage.inspect(
        new Killer(box)
            .run(afterAnyOf(new HashSet<>(Set.of("concluded"))), "resume")
            .orElseThrow());
    box.json("resume");
    wreckage.assertDelivered(1);
  }

  private static boolean hasFinishedAWarpCase(Sandbox box) {
    return Disk.list(box.evaluationFolder().scratch().resolve("jobs")).stream()
        .filter(job -> Disk.name(job).startsWith("b1-stage7"))
        .anyMatch(job -> job.resolve("driver/records.jsonl").toFile().length() > 0);
  }

  private static Killer.Plan afterAnyOf(Set<String> pending) {
    return events -> pending.removeAll(events) ? Optional.of(Duration.ZERO) : Optional.empty();
  }

  @Test
  @Tag("trial")
  void killedAfterEachKindOfEventItLosesNothing() throws Exception {
    Sandbox box = withEveryTurn(root);
    var wreckage = new Wreckage(box);
    var killer = new Killer(box);
    Set<String> pending = new HashSet<>(Stored.kindsOfEvent());
    String[] start = Sandbox.startCommand("--include", "near.py", "--objective", "latency");
    for (String[] command :
        List.of(
            start,
            Sandbox.with(List.of("authorize", "--decline")),
            Sandbox.with(List.of("waive", "threads", "--say", "There is one core.")))) {
      for (var killed = killer.run(afterAnyOf(pending), command);
          killed.isPresent();
          killed = killer.run(afterAnyOf(pending), command)) {
        wreckage.inspect(killed.get());
      }
    }
    while (!box.state("status").equals("DELIVERED")) {
      boolean written = !pending.contains("target_changed");
      String[] command =
          pending.contains("submitted") && !pending.contains("contract_frozen")
              ? Sandbox.with(List.of("solution", "add", outsidePatch(box), "--kind", "baseline"))
              : Sandbox.with(List.of("authorize"));
      Optional<List<ProcessHandle>> killed = killer.run(afterAnyOf(pending), command);
      if (!written && !pending.contains("target_changed")) {
        wreckage.acceptTargetAsItIs();
      }
      wreckage.inspect(killed.orElse(List.of()));
      assertThat(box.state("status"))
          .as(() -> box.run("status").out())
          .isNotIn("INCOMPLETE", "ABORT");
    }
    box.json("resume");
    wreckage.assertDelivered(2);

    Disk.copy(box.report(), box.folder.resolve("sent"));
    String[] arrive = {"resume", "sent", "--repo", "sim"};
    wreckage.inspect(killer.run(afterAnyOf(pending), arrive).orElseThrow());
    assertThat(box.state(arrive)).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(pending).isEmpty();
    System.out.printf("Killed after each of %d kinds of event%n", Stored.kindsOfEvent().size());
  }

  /**
   * The seam in scope is removed by Gate F and comes back. A hot one is found beside it. The first
   * run writes into the target.
   */
  private static Sandbox withEveryTurn(Path root) {
    Sandbox box = new Sandbox(root).withCudaDouble(true);
    // A hard link from elsewhere is a way past the shield, as an editor's write is.
    Path notes = box.folder.resolve("notes.txt");
    box.file("notes.txt", "");
    Disk.unchecked(() -> Files.createLink(notes, box.repo.resolve("notes.txt")));
    box.environment.put("NOTES", notes.toString());
    return box.file("contacts.py", "import os\n" + Projects.busy(3))
        .file(
            "near.py",
            Projects.busy(1).replace("close_pairs", "touching").replace("< cutoff", "<= cutoff"))
        .file(
            "run.py",
            """
            import os
            import numpy as np
            from contacts import close_pairs
            from near import touching

            for seed in range(2):
                points = np.random.default_rng(seed).uniform(size=(300, 3))
                close_pairs(points, 0.1)
                touching(points, 0.2)
            notes = open(os.environ['NOTES'], 'a')
            notes.tell() or notes.write('x')
            notes.close()
            """)
        .commit();
  }

  private static String outsidePatch(Sandbox box) {
    return Edits.of(box.repo)
        .replace(
            "contacts.py",
            "def close_pairs(positions, cutoff):\n",
            """
            def close_pairs(positions, cutoff):
                if os.environ.get("CONTACTS_CLOSE_PAIRS_ROUTE") == "outside":
                    squares = ((positions[:, None] - positions[None]) ** 2).sum(axis=-1)
                    return np.argwhere(np.triu(np.sqrt(squares) < cutoff, k=1))
            """)
        .write("notes.txt", "")
        .saved();
  }

  @Test
  @Tag("trial")
  void killedAtFiftySeededMomentsItLosesNothing() throws Exception {
    var random = new Random(Long.getLong("seed", 1));
    Map<Integer, Integer> byStage = new TreeMap<>();
    int evaluations = 0;
    int cases = 0;
    for (int kills = 0; kills < 50; evaluations++) {
      Sandbox box = oneSeam(root.resolve("evaluation " + evaluations), Projects.slow(0.1));
      var wreckage = new Wreckage(box);
      // Most steps take under a second. A sweep takes several.
      Killer.Plan plan =
          events ->
              REPEATED.containsAll(events)
                  ? Optional.empty()
                  : Optional.of(
                      Duration.ofMillis(
                          random.nextBoolean()
                              ? (long) Math.pow(1000, random.nextDouble())
                              : random.nextLong(1000, 10_000)));
      while (true) {
        Optional<List<ProcessHandle>> children = new Killer(box).run(plan, "authorize");
        if (children.isEmpty()) {
          break;
        }
        wreckage.inspect(children.get());
        byStage.merge(box.json("status").path("stage").asInt(), 1, Integer::sum);
        kills++;
        assertThat(kills).as("kills by stage, if one never ends: %s", byStage).isLessThan(120);
      }
      wreckage.assertDelivered(1);
      cases += wreckage.finishedCases();
    }
    assertThat(byStage).containsKeys(2, 3, 4, 5, 6, 7, 8);
    System.out.printf(
        "Kills by stage, in %d evaluations: %s. Cases finished in a killed sweep, all kept: %d%n",
        evaluations, byStage, cases);
  }
}
