package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.Journal;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Measurement;
import warpeval.protocol.Regime;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;
import warpeval.testing.WithCudaDouble;

/**
 * The tool is killed without warning, again and again within one evaluation. {@code -Dcrashes=N}
 * sets how often, and {@code -Dcrashes.seed} when.
 */
@Tag("heavy")
class CrashTest {
  private static final int CRASHES = Integer.getInteger("crashes", 4);

  private Sandbox box;
  private Path journal;
  private Map<String, String> targetBefore;

  @BeforeEach
  void start(@TempDir Path root) {
    box =
        new Sandbox(root)
            .file("contacts.py", Projects.slow(0.1))
            .file("run.py", Projects.CALLER.replace("1500", "300"))
            .commit()
            .withCudaDouble(true);
    targetBefore = box.targetState();
    String id =
        box.json(
                "start",
                "sim",
                "--intent",
                "any",
                "--python",
                Sandbox.PYTHON,
                "--workload",
                "python run.py",
                "--fact",
                "representative=no",
                "--budget",
                "1s")
            .path("id")
            .asText();
    journal = Path.of(box.environment.get("WARP_EVAL_HOME"), "evaluations", id, "journal.jsonl");
  }

  private Process authorize() throws IOException {
    var builder =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                WithCudaDouble.class.getName(),
                "authorize")
            .directory(box.folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(box.folder.resolve("output").toFile());
    builder.environment().clear();
    builder.environment().putAll(box.environment);
    return builder.start();
  }

  private long events() {
    return Disk.text(journal).lines().count();
  }

  /** Waits until the journal has so many lines, or the command ends. */
  private void awaitEvents(Process command, long count) throws InterruptedException {
    while (command.isAlive() && events() < count) {
      Thread.sleep(1);
    }
  }

  private List<ProcessHandle> kill(Process command, boolean politely) throws InterruptedException {
    List<ProcessHandle> children = command.descendants().toList();
    if (politely) {
      command.destroy();
    } else {
      command.destroyForcibly();
    }
    command.waitFor();
    return children;
  }

  private void assertResumesToTheEnd(List<ProcessHandle> children) {
    JsonNode status = box.json("authorize");
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    Evaluation evaluation = box.evaluation();
    assertThat(evaluation.all(Event.Profiled.class)).hasSize(1);
    assertThat(evaluation.all(Event.Measured.class))
        .extracting(each -> each.sweep().stage())
        .containsExactly(5, 7);
    assertThat(evaluation.all(Event.Measured.class))
        .allSatisfy(
            each ->
                assertThat(each.sweep().measurements())
                    .extracting(Measurement::name)
                    .doesNotHaveDuplicates());
    assertThat(children).allSatisfy(child -> assertThat(child.info().command()).isEmpty());
    assertThat(box.targetState()).isEqualTo(targetBefore);
  }

  @Test
  void killedAtSeededMomentsItLosesNothing() throws IOException, InterruptedException {
    var random = new Random(Long.getLong("crashes.seed", 1));
    List<ProcessHandle> children = new ArrayList<>();
    for (int crash = 0; crash < CRASHES; crash++) {
      Process command = authorize();
      // A resumed command notes each stage again before it gets to new work.
      long before = Journal.read(journal).all(Event.AboutSeam.class).size();
      long wanted = before + random.nextInt(1 + 24 / CRASHES);
      awaitEvents(command, events() + 1);
      while (command.isAlive()
          && Journal.read(journal).all(Event.AboutSeam.class).size() < wanted) {
        awaitEvents(command, events() + 1);
      }
      Thread.sleep(random.nextInt(1500));
      children.addAll(kill(command, false));
    }
    assertResumesToTheEnd(children);
  }

  @Test
  void stoppedInASweepItEndsItsProcessesAndKeepsTheFinishedCases()
      throws IOException, InterruptedException {
    Process command = authorize();
    Optional<Path> records = Optional.empty();
    while (command.isAlive() && records.isEmpty()) {
      Thread.sleep(20);
      records =
          Disk.list(journal.resolveSibling("scratch/jobs")).stream()
              .filter(job -> Disk.name(job).startsWith("b1-stage7"))
              .map(job -> job.resolve("driver/records.jsonl"))
              .filter(file -> file.toFile().length() > 0)
              .findFirst();
    }
    List<ProcessHandle> children = kill(command, true);
    assertThat(children).isNotEmpty();
    children.forEach(
        child ->
            assertThat(
                    child
                        .onExit()
                        .completeOnTimeout(child, 5, TimeUnit.SECONDS)
                        .join()
                        .info()
                        .command())
                .isEmpty());
    JsonNode cold =
        Json.MAPPER.readTree(Disk.text(records.orElseThrow()).lines().findFirst().orElseThrow());
    assertResumesToTheEnd(children);
    assertThat(
            box.evaluation()
                .selected()
                .get(0)
                .sweep()
                .orElseThrow()
                .of("warp", Regime.COLD)
                .orElseThrow()
                .seconds())
        .isEqualTo(cold.at("/timing/seconds").asDouble());
  }
}
