package warpeval.measure.workspace;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.FullDisk;
import warpeval.io.HostError;
import warpeval.io.Json;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Runner;
import warpeval.protocol.measured.Figures;

/** Steps that run as one job, so that they share a host and hold the GPU's lock together. */
public record Batch(Workspace workspace, Path folder) {

  static final String DONE = "done.json";
  public static final String PROGRESS = "progress";
  private static final String ENDING = "ending.json";

  /** An optional step is left out, or ended, once the batch's time is spent. */
  public record Step(String title, Runner.Job job, boolean optional) {}

  /**
   * How a step ended.
   *
   * @param env the host that it ran on
   */
  public record Ending(Finished finished, boolean leftOut, Map<String, Object> env) {}

  /** What {@code batch.py} is told. */
  private record BatchPlan(
      @Nullable String device, @Nullable Double seconds, int timeout, List<Planned> steps) {}

  private record Planned(
      String title,
      boolean optional,
      String directory,
      String log,
      List<String> command,
      Map<String, String> variables) {}

  private record Written(int status, double seconds, boolean leftOut, Map<String, Object> env) {}

  public boolean done() {
    return Files.exists(folder.resolve(DONE));
  }

  public boolean hasEnded(Path stepFolder) {
    return Files.exists(stepFolder.resolve(ENDING));
  }

  /**
   * {@code job} runs {@code batch.py} on the folder. {@code device} is locked if it is given, and
   * {@code seconds} bound the optional work.
   */
  public void submit(
      Runner.Job job, List<Step> steps, @Nullable String device, @Nullable Double seconds) {
    if (steps.isEmpty()) {
      Disk.write(folder.resolve(DONE), "{}");
      return;
    }
    var plan =
        new BatchPlan(
            device,
            seconds,
            workspace.authorization().scope().plan().timeout(),
            steps.stream().map(this::planned).toList());
    Disk.write(folder.resolve("plan.json"), Json.pretty(plan));

    try {
      workspace.scheduler().submit(folder, job.timingItself(job.command()));
    } catch (HostError stopped) {
      if (FullDisk.holds(workspace.scratch())) {
        // Any of its steps may have failed for that reason alone.
        Disk.delete(folder);
      }
      throw stopped;
    }
  }

  private Planned planned(Step step) {
    Runner.Job job = step.job();
    return new Planned(
        step.title(),
        step.optional(),
        job.directory().toString(),
        job.log().toString(),
        job.command(),
        workspace.added(job));
  }

  /** The finished jobs that no command has collected. */
  public static List<Batch> uncollected(Workspace workspace) {
    return Disk.list(workspace.scratch().resolve("jobs")).stream()
        .map(folder -> new Batch(workspace, folder))
        .filter(Batch::done)
        .toList();
  }

  public Ending ending(Path stepFolder) {
    Written written = Json.as(Disk.json(stepFolder.resolve(ENDING)), Written.class);
    Finished finished =
        workspace.finished(written.status(), written.seconds(), stepFolder.resolve("output.log"));
    if (!finished.ok()) {
      stopIfDiskWasFull(finished.tail());
    }
    return new Ending(finished, written.leftOut(), written.env());
  }

  /** The job is put away unread, so that {@code resume} runs it again. */
  public void stopIfDiskWasFull(String failure) {
    if (FullDisk.isNamedIn(failure)) {
      throw FullDisk.at("a place that the logs in " + collected() + " name");
    }
  }

  /** The GPU lock that was held, in words, or "". */
  public String lock() {
    JsonNode held = Disk.json(folder.resolve(DONE)).path("lock");
    if (!held.isObject()) {
      return "";
    }
    String free =
        held.path("free_bytes").isNumber()
            ? Figures.memory(held.path("free_bytes").asDouble())
            : "unknown";
    return "%s was held for the whole sweep; free device memory then: %s; other processes on the device: %s"
        .formatted(held.path("lock").asText(), free, held.path("other_tenants").asText("unknown"));
  }

  /** Frees the copies and whatever else is large. Returns where the logs stay. */
  public Path collected() {
    Path kept = workspace.newRun("sweep");
    Disk.delete(folder.resolve("copies"));
    Disk.delete(kept);
    return Disk.unchecked(() -> Files.move(folder, kept));
  }
}
