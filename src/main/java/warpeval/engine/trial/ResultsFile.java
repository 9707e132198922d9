package warpeval.engine.trial;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Host;
import warpeval.engine.upkeep.Doctor;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.Schemas;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.state.Event;

/** Keeps the trial's file up to date, so that a trial which is killed has lost only one part. */
final class ResultsFile {
  private final Host host;
  private final Path file;
  private final TimeLimits limits;
  private final Redactor redactor;
  private final String startedAt;
  private final List<Doctor.Check> checks;
  private final Map<String, Step> steps = new LinkedHashMap<>();
  private final Map<String, String> versions = new TreeMap<>();
  private final Map<String, Object> machine = new TreeMap<>();
  private @Nullable CudaDevice device;
  private boolean lacksGpu;

  ResultsFile(
      Host host, Path file, TimeLimits limits, Redactor redactor, List<Doctor.Check> checks) {
    this.host = host;
    this.file = file;
    this.limits = limits;
    this.redactor = redactor;
    this.checks =
        checks.stream()
            .map(
                each ->
                    new Doctor.Check(
                        each.name(), each.ok(), redactor.hide(each.found()), each.fix()))
            .toList();
    startedAt = host.clock().instant().toString();
    versions.put("java", Runtime.version().toString());
    versions.put(
        "warp-eval",
        requireNonNullElse(
            ResultsFile.class.getPackage().getImplementationVersion(), "not packaged"));
  }

  void expect(List<String> names) {
    names.forEach(name -> steps.put(name, Step.notRun(name, "the trial did not get this far")));
    save();
  }

  void describe(Event.EnvironmentReady ready) {
    Stream.of("numpy", "nvidia-ml-py", "torch", "warp-lang")
        .filter(ready.packages()::containsKey)
        .forEach(name -> versions.put(name, ready.packages().get(name)));
    Stream.of("os", "python", "cpu", "cores", "gpu", "driver")
        .filter(name -> ready.env().get(name) != null)
        .forEach(name -> machine.put(name, ready.env().get(name)));
  }

  void found(@Nullable CudaDevice usable) {
    device = usable;
    lacksGpu = usable == null;
  }

  void add(Step step) {
    String detail = Quoting.oneLine(redactor.hide(step.detail()));
    String error = step.error() == null ? null : redactor.hide(step.error());
    steps.put(
        step.name(),
        new Step(step.name(), step.outcome(), step.seconds(), detail, error, step.figures()));
    host.progress().accept("  " + step.name() + ": " + step.outcome().label());
    save();
  }

  TrialResults save() {
    var results =
        new TrialResults(
            "warp-eval/trial/v1",
            TrialResults.Verdict.of(steps.values(), lacksGpu),
            startedAt,
            Math.round(limits.spent() * 10) / 10.0,
            limits.budget(),
            versions,
            machine,
            device,
            checks,
            List.copyOf(steps.values()));
    Disk.write(file, Json.pretty(Schemas.require("trial", Json.tree(results))));
    return results;
  }
}
