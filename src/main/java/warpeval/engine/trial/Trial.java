package warpeval.engine.trial;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.session.Host;
import warpeval.engine.trial.TimeLimits.Part;
import warpeval.engine.upkeep.Doctor;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.Environment;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.measure.process.Deadline;
import warpeval.measure.process.OnStop;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Event;

/** {@code doctor --trial}: runs the tool's own code on this host, and goes on after any failure. */
public final class Trial {
  static final String NO_TIME = "no time was left for it";

  private static final String SETUP = "Python and Warp";
  private static final String DEVICE = "device";

  /** Each process holds a CUDA context and a compiler. */
  private static final int MOST_WORKERS = 8;

  private final Host host;
  private final Deadline deadline;
  private final TimeLimits limits;
  private final ResultsFile resultsFile;
  private final List<PythonStep> kernels;
  private @Nullable Demo demo;
  private @Nullable CudaDevice device;

  /** The results, the file that holds them, and the demo's report if there is one. */
  public record Done(TrialResults results, Path file, @Nullable Path report) {}

  private Trial(Host host, Deadline deadline, TimeLimits limits, ResultsFile resultsFile) {
    this.host = host;
    this.deadline = deadline;
    this.limits = limits;
    this.resultsFile = resultsFile;
    kernels = PythonStep.ofKernels(host.bundle());
  }

  public static Done run(Host host, Choices typed) {
    Plan plan = host.located(typed.settings()).plan();
    var limits =
        new TimeLimits(
            plan.number(Plan.Part.BUDGET).orElse(TimeLimits.USUAL_BUDGET), System.nanoTime());
    Path file = fileFor(host, typed);
    Path folder = host.state().path().resolve("trials").resolve(UUID.randomUUID().toString());
    host.progress().accept("Examining this host");
    var redactor = new Redactor(host, folder);
    var resultsFile =
        new ResultsFile(host, file, limits, redactor, Doctor.examine(host, typed).checks());
    var deadline = new Deadline(host.runner());
    var trial = new Trial(workingIn(host, folder, deadline), deadline, limits, resultsFile);
    trial.steps(typed);
    return new Done(resultsFile.save(), file, trial.demo == null ? null : trial.demo.report());
  }

  /** The default replaces no earlier trial's file. */
  private static Path fileFor(Host host, Choices typed) {
    Path file =
        typed
            .path(Choice.OUT)
            .orElseGet(
                () ->
                    Stream.iterate(1, number -> number + 1)
                        .map(number -> "warp-eval-trial" + (number > 1 ? "-" + number : ""))
                        .map(stem -> host.workingDirectory().resolve(stem + ".json"))
                        .filter(each -> !Files.exists(each))
                        .findFirst()
                        .orElseThrow());
    if ((Files.exists(file) && !Files.isRegularFile(file))
        || !Disk.writable(file.resolveSibling(""))) {
      throw new UserError(
          "The trial cannot write its results to "
              + file
              + ". Pass --out with a file in a folder that you can write.");
    }
    return file;
  }

  /**
   * Away from the user's folder, which gets no report, and whose last evaluation stays its last.
   */
  private static Host workingIn(Host host, Path folder, Deadline deadline) {
    Map<String, String> environment = new HashMap<>(host.environment());
    environment.put("WARP_EVAL_HOME", host.state().path().toString());
    return new Host(
        folder,
        host.userHome(),
        environment,
        host.command(),
        host.clock(),
        host.bundle(),
        deadline,
        host.showsNvidiaDriver(),
        host.admitsTestDouble(),
        host.progress());
  }

  private void steps(Choices typed) {
    List<String> names = new ArrayList<>(List.of(SETUP, DEVICE));
    Stream.concat(PythonStep.ofTheHarness().stream(), kernels.stream())
        .forEach(step -> names.add(step.name()));
    names.addAll(List.of(Demo.RUN, Demo.VALIDATE));
    resultsFile.expect(names);
    guarded(
        SETUP,
        () -> {
          host.state().requireWritable();
          Disk.folder(host.workingDirectory());
          demo = Demo.approved(host, typed);
          demo.lend(this::beforeTheDemo);
        });
    Demo approved = demo;
    if (approved != null) {
      host.progress().accept("Running the demo");
      attempt(Demo.RUN, Part.DEMO, () -> approved.run(device != null));
      record(Demo.VALIDATE, approved::validate);
    }
  }

  private void beforeTheDemo(Environment environment, DeviceProbe deviceProbe) {
    host.progress().accept("Preparing Python and Warp, and probing the device");
    if (!attempt(SETUP, Part.SETUP, () -> setUp(environment))) {
      return;
    }
    attempt(DEVICE, Part.DEVICE, () -> probe(deviceProbe));
    var pool = new StepPool(environment.interpreter(), device, limits, deadline);
    runAll(pool, "the harness", PythonStep.ofTheHarness(), Part.HARNESS, 1);
    int cores = Runtime.getRuntime().availableProcessors();
    runAll(
        pool, "the recipes and the compiler", kernels, Part.KERNELS, Math.min(cores, MOST_WORKERS));
  }

  private Step setUp(Environment environment) {
    environment.provideWarp();
    var ready = environment.ready();
    resultsFile.describe(ready);
    return Step.of(
        SETUP,
        Step.Outcome.PASSED,
        "Python " + ready.env().get("python") + ", Warp " + ready.packages().get("warp-lang"));
  }

  private Step probe(DeviceProbe deviceProbe) {
    Event.DeviceProbed probe = deviceProbe.probe();
    device = probe.device();
    resultsFile.found(device);
    if (device != null) {
      return Step.of(
          DEVICE,
          Step.Outcome.PASSED,
          "%s is %s (%s)".formatted(device.alias(), device.name(), device.architecture()));
    }
    return host.showsNvidiaDriver()
        ? Step.failed(DEVICE, probe.problem(), Failure.withLogs(probe.problem()))
        : Step.notRun(DEVICE, probe.problem());
  }

  private void runAll(StepPool pool, String what, List<PythonStep> steps, Part part, int workers) {
    List<PythonStep> possible = new ArrayList<>();
    for (PythonStep step : steps) {
      if (device == null && step.kind().needsGpu()) {
        resultsFile.add(Step.notRun(step.name(), "it needs a GPU"));
      } else if (device != null && device.testDouble() && step.kind().bypassesWarp()) {
        resultsFile.add(Step.of(step.name(), Step.Outcome.SKIPPED, "a test double has no driver"));
      } else {
        possible.add(step);
      }
    }
    if (!possible.isEmpty()) {
      String where = device == null ? "Warp's CPU device" : device.alias();
      host.progress().accept("Trying " + what + " on " + where);
      guarded(
          possible.get(0).name(),
          () -> pool.run(possible, part, workers).forEach(resultsFile::add));
    }
  }

  /** Whether the step passed. */
  private boolean attempt(String name, Part part, Supplier<Step> step) {
    double seconds = limits.forOne(part);
    deadline.allow(seconds);
    return record(name, seconds > 0 ? step : () -> Step.notRun(name, NO_TIME));
  }

  private boolean record(String name, Supplier<Step> step) {
    double started = limits.spent();
    Step done;
    try {
      done = step.get();
    } catch (RuntimeException thrown) {
      done = failure(name, thrown);
    }
    resultsFile.add(done.taking(limits.spent() - started));
    return done.outcome() == Step.Outcome.PASSED;
  }

  /** For work that records its own steps. If it breaks off, the named one has failed. */
  private void guarded(String name, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException thrown) {
      resultsFile.add(failure(name, thrown));
    }
  }

  private static Step failure(String name, RuntimeException thrown) {
    if (OnStop.isInterruption(thrown)) {
      throw thrown;
    }
    return Failure.of(name, thrown);
  }
}
