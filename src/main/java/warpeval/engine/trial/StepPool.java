package warpeval.engine.trial;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.engine.routes.Preflight;
import warpeval.engine.work.Work;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.measure.lab.Batch;
import warpeval.measure.process.Deadline;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Logs;
import warpeval.measure.process.Runner;
import warpeval.protocol.measured.CudaDevice;

/**
 * Has {@code pool.py} run steps, each in its own process, and reads how far each got.
 *
 * @param device null where the kernels run on Warp's CPU device instead
 */
record StepPool(Work work, @Nullable CudaDevice device, TimeLimits limits, Deadline deadline) {
  /** The pool ends its own steps in time. The deadline is for a pool that is stuck itself. */
  private static final double GRACE_SECONDS = 5;

  List<Step> run(List<PythonStep> steps, TimeLimits.Part part, int workers) {
    if (limits.forAll(part) <= 0) {
      return steps.stream().map(each -> Step.notRun(each.name(), Trial.NO_TIME)).toList();
    }
    Path folder = work.lab().newRun("trial");
    ObjectNode plan =
        Json.MAPPER
            .createObjectNode()
            .put("device", device == null ? null : device.alias())
            .put("workers", workers)
            .put("seconds", limits.forAll(part))
            .put("seconds_each", limits.forOne(part));
    ArrayNode planned = plan.putArray("steps");
    Map<PythonStep, Path> folders = new LinkedHashMap<>();
    for (PythonStep step : steps) {
      Path own = folder.resolve(step.name().replace(' ', '-'));
      folders.put(step, own);
      planned.add(Json.tree(planned(step, own)));
    }
    Disk.write(folder.resolve("plan.json"), Json.pretty(plan));
    deadline.allow(limits.forAll(part) + Math.min(GRACE_SECONDS, limits.budget() / 50.0));
    Function<String, Step> unstarted = runPool(folder);
    return folders.entrySet().stream()
        .map(each -> read(each.getKey().name(), each.getValue(), unstarted))
        .toList();
  }

  private Map<String, Object> planned(PythonStep step, Path folder) {
    Map<String, Object> request =
        Map.of(
            "operation",
            "trial",
            "kind",
            step.kind().name().toLowerCase(Locale.ROOT),
            "source",
            work.lab().tools().resolve(step.source()).toString(),
            "folder",
            folder.toString(),
            "device",
            device == null ? "cpu" : device.alias(),
            "architecture",
            Preflight.ARCHITECTURE);
    Disk.write(
        folder.resolve("request.json"),
        Json.pretty(Schemas.require("operations/trial-request", Json.tree(request))));
    return Map.of(
        "title", step.name(),
        "folder", folder.toString(),
        "arguments", List.of("-m", "warp_eval", "request.json", "reply.json"));
  }

  /** Gives the outcome, by name, of a step that the pool never started. */
  private Function<String, Step> runPool(Path folder) {
    // Steps on the CPU must not meet a driver that has just failed the probe.
    Map<String, String> variables = device == null ? Map.of("CUDA_VISIBLE_DEVICES", "") : Map.of();
    List<String> arguments = List.of("-m", "warp_eval.trial.pool", folder.toString());
    try {
      Finished pool =
          work.lab()
              .runHere(
                  work.environment().interpreter().ownJob(folder, arguments, folder, variables));
      String detail =
          "it could not be started: " + Finished.lastLine(pool.tail()).orElse("no output");
      return name ->
          pool.ok()
              ? Step.notRun(name, Trial.NO_TIME)
              : Step.failed(name, detail, "exit status " + pool.status() + "\n" + pool.tail());
    } catch (Deadline.Passed stuck) {
      String doing = Logs.tail(folder.resolve(Batch.PROGRESS));
      return name -> Step.notRun(name, Trial.NO_TIME + (doing.isBlank() ? "" : ", after " + doing));
    }
  }

  private Step read(String name, Path folder, Function<String, Step> unstarted) {
    Path log = folder.resolve("output.log");
    Path ending = folder.resolve("ending.json");
    if (!Files.exists(ending)) {
      return Files.exists(log)
          ? Step.failed(name, "it did not end", Logs.tail(log))
          : unstarted.apply(name);
    }
    JsonNode ended = Disk.json(ending);
    int status = ended.path("status").asInt();
    Path reply = folder.resolve("reply.json");
    String output = Logs.tail(log);
    Step step;
    if (status == Runner.TIMED_OUT) {
      step = Step.failed(name, Deadline.ENDED, output);
    } else if (status != 0 || !Files.exists(reply)) {
      String last = Finished.lastLine(output).orElse("no output");
      String how = status > 128 ? "it crashed with signal " + (status - 128) : last;
      step = Step.failed(name, how, "exit status " + status + "\n" + output);
    } else {
      step = judged(name, Schemas.require("operations/trial-reply", Disk.json(reply)), output);
    }
    return step.taking(ended.path("seconds").asDouble());
  }

  private Step judged(String name, JsonNode reply, String output) {
    List<String> faults = reply.path("faults").valueStream().map(JsonNode::asText).toList();
    String summary = reply.path("summary").asText();
    Step step;
    if (!faults.isEmpty()) {
      String more = faults.size() > 1 ? ", and " + (faults.size() - 1) + " more" : "";
      step = Step.failed(name, faults.get(0) + more, String.join("\n", faults) + "\n" + output);
    } else if (reply.path("skipped").asBoolean()) {
      step = Step.of(name, Step.Outcome.SKIPPED, summary);
    } else if (device == null) {
      step = Step.of(name, Step.Outcome.PASSED_ON_CPU, summary + "; it compiles for CUDA");
    } else {
      step = Step.of(name, Step.Outcome.PASSED, summary);
    }
    return step.with(reply.path("figures"));
  }
}
