package warpeval.engine.trial;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.engine.checks.Preflight;
import warpeval.engine.messages.TrialRequest;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.environments.Interpreter;
import warpeval.measure.process.Deadline;
import warpeval.measure.process.Finished;
import warpeval.measure.process.Logs;
import warpeval.measure.process.Runner;
import warpeval.measure.python.PythonSide;
import warpeval.measure.workspace.Batch;
import warpeval.protocol.measured.CudaDevice;

/**
 * Has {@code pool.py} run steps, each in its own process, and reads how far each got.
 *
 * @param device null where the kernels run on Warp's CPU device instead
 */
record StepPool(
    Interpreter interpreter, @Nullable CudaDevice device, TimeLimits limits, Deadline deadline) {
  /** The pool ends its own steps in time. The deadline is for a pool that is stuck itself. */
  private static final double GRACE_SECONDS = 5;

  /** What {@code pool.py} is told. */
  private record PoolPlan(
      @Nullable String device,
      int workers,
      double seconds,
      double secondsEach,
      List<Planned> steps) {}

  private record Planned(String title, String folder, List<String> arguments) {}

  private record Ending(int status, double seconds) {}

  List<Step> run(List<PythonStep> steps, TimeLimits.Part part, int workers) {
    if (limits.forAll(part) <= 0) {
      return steps.stream().map(each -> Step.notRun(each.name(), Trial.NO_TIME)).toList();
    }
    Path folder = interpreter.workspace().newRun("trial");
    List<Planned> planned = new ArrayList<>();
    Map<PythonStep, Path> folders = new LinkedHashMap<>();
    for (PythonStep step : steps) {
      Path own = folder.resolve(step.name().replace(' ', '-'));
      folders.put(step, own);
      planned.add(planned(step, own));
    }
    Disk.write(
        folder.resolve("plan.json"),
        Json.pretty(
            new PoolPlan(
                device == null ? null : device.alias(),
                workers,
                limits.forAll(part),
                limits.forOne(part),
                planned)));
    deadline.allow(limits.forAll(part) + Math.min(GRACE_SECONDS, limits.budget() / 50.0));
    Function<String, Step> unstarted = runPool(folder);
    return folders.entrySet().stream()
        .map(each -> read(each.getKey().name(), each.getValue(), unstarted))
        .toList();
  }

  private Planned planned(PythonStep step, Path folder) {
    PythonSide.write(
        folder,
        new TrialRequest(
            step.kind().name().toLowerCase(Locale.ROOT),
            interpreter.workspace().tools().resolve(step.source()).toString(),
            folder.toString(),
            device == null ? "cpu" : device.alias(),
            Preflight.ARCHITECTURE));
    return new Planned(
        step.name(),
        folder.toString(),
        List.of("-m", "warp_eval", PythonSide.REQUEST, PythonSide.REPLY));
  }

  /** Gives the outcome, by name, of a step that the pool never started. */
  private Function<String, Step> runPool(Path folder) {
    // Steps on the CPU must not meet a driver that has just failed the probe.
    Map<String, String> variables = device == null ? Map.of("CUDA_VISIBLE_DEVICES", "") : Map.of();
    List<String> arguments = List.of("-m", "warp_eval.trial.pool", folder.toString());
    try {
      Finished pool =
          interpreter.workspace().runHere(interpreter.ownJob(folder, arguments, folder, variables));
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
    Ending ended = Json.as(Disk.json(ending), Ending.class);
    int status = ended.status();
    Path reply = folder.resolve(PythonSide.REPLY);
    String output = Logs.tail(log);
    Step step;
    if (status == Runner.TIMED_OUT) {
      step = Step.failed(name, Deadline.ENDED, output);
    } else if (status != 0 || !Files.exists(reply)) {
      String last = Finished.lastLine(output).orElse("no output");
      String how = status > 128 ? "it crashed with signal " + (status - 128) : last;
      step = Step.failed(name, how, "exit status " + status + "\n" + output);
    } else {
      step = judged(name, PythonSide.read(reply, "trial", TrialRequest.Reply.class), output);
    }
    return step.taking(ended.seconds());
  }

  private Step judged(String name, TrialRequest.Reply reply, String output) {
    List<String> faults = reply.faults();
    String summary = reply.summary();
    Step step;
    if (!faults.isEmpty()) {
      String more = faults.size() > 1 ? ", and " + (faults.size() - 1) + " more" : "";
      step = Step.failed(name, faults.get(0) + more, String.join("\n", faults) + "\n" + output);
    } else if (reply.skipped()) {
      step = Step.of(name, Step.Outcome.SKIPPED, summary);
    } else if (device == null) {
      step = Step.of(name, Step.Outcome.PASSED_ON_CPU, summary + "; it compiles for CUDA");
    } else {
      step = Step.of(name, Step.Outcome.PASSED, summary);
    }
    return step.with(reply.figures());
  }
}
