package warpeval.engine.trial;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.commands.Engine;
import warpeval.engine.session.Host;
import warpeval.engine.session.Session;
import warpeval.engine.session.Status;
import warpeval.engine.stages.Wiring;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.Environment;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.measure.process.HostProbes;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.State;
import warpeval.repo.Snapshot;
import warpeval.validate.common.Validation;

/** The demo's evaluation. The other steps borrow its approval, its interpreter and its folder. */
final class Demo {
  static final String RUN = "demo";
  static final String VALIDATE = "validate";

  private final Host host;
  private final Engine engine;
  private final String id;

  private Demo(Host host, String id) {
    this.host = host;
    this.id = id;
    engine = new Engine(host);
  }

  static Demo approved(Host host, Choices typed) {
    Map<Choice, List<String>> values = new HashMap<>();
    values.put(Choice.INTENT, List.of("optional"));
    // Only the cases that every evaluation must time.
    values.put(Choice.BUDGET, List.of("1s"));
    values.put(Choice.DEVICE, typed.all(Choice.DEVICE));
    // The interpreter that `doctor` examines, since a private one would never have PyTorch.
    typed
        .one(Choice.PYTHON)
        .or(() -> HostProbes.findPython(host.environment()).map(Path::toString))
        .ifPresent(python -> values.put(Choice.PYTHON, List.of(python)));
    String id = new Engine(host).startDemo(new Choices(values, typed.base(), null)).id();
    try (Session session = Session.of(host, host.state().byId(id))) {
      session.record(
          new Event.Approved(session.evaluation().scope().orElseThrow(), "doctor --trial"));
    }
    return new Demo(host, id);
  }

  /** As a rehearsal, so that the demo's journal holds nothing of the other steps. */
  void lend(BiConsumer<Environment, DeviceProbe> borrower) {
    HostProbes.requireShell();
    try (Session session = Session.of(host, host.state().byId(id));
        Snapshot snapshot = session.reopenTarget();
        var wiring = new Wiring(session.rehearsing(), snapshot)) {
      borrower.accept(wiring.environment(), wiring.deviceProbe());
    }
  }

  Step run(boolean hasGpu) {
    Status status = engine.resume(id, Choices.none(host.workingDirectory()));
    String missing = status.missing();
    String ending = status.state() + (missing == null ? "" : ", for want of " + missing);
    // An evaluation may end well without one of its patches, but all of these are the tool's own.
    EvaluationFolder folder = host.state().byId(id);
    List<String> failed =
        Journal.read(folder.journal()).seams().stream()
            .flatMap(seam -> seam.routes().stream())
            .filter(route -> route.status() == Route.Status.FAILED)
            .map(route -> host.placeholders(folder, folder.places()).reveal(route.note()))
            .toList();
    if (!failed.isEmpty()) {
      String all = Failure.withLogs(String.join("\n", failed) + "\n" + status.message());
      return Step.failed(RUN, ending + ", but " + failed.get(0), all);
    }
    if (hasGpu && status.state() == State.DELIVERED) {
      return Step.of(RUN, Step.Outcome.PASSED, ending);
    }
    return !hasGpu && Gap.Artifact.CUDA_DEVICE.words().equals(missing)
        ? Step.of(RUN, Step.Outcome.PASSED_ON_CPU, ending)
        : Step.failed(RUN, ending, Failure.withLogs(status.message()));
  }

  Step validate() {
    Path report = report();
    if (report == null) {
      return Step.notRun(VALIDATE, "the demo wrote no report");
    }
    Validation result = engine.validate(report, Path.of(engine.status(id).repo()));
    return result.valid()
        ? Step.of(VALIDATE, Step.Outcome.PASSED, "the demo's report is valid")
        : Step.failed(
            VALIDATE,
            "the demo's report is not valid",
            result.findings().stream()
                .map(each -> each.file() + ":" + each.line() + ": " + each.message())
                .collect(joining("\n")));
  }

  @Nullable Path report() {
    String report = host.state().byId(id).places().report();
    return report == null ? null : Path.of(report);
  }
}
