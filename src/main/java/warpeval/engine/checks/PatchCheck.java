package warpeval.engine.checks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.engine.routes.RouteDraft;
import warpeval.engine.work.DeviceProbe;
import warpeval.io.Quoting;
import warpeval.protocol.routes.Audit;
import warpeval.protocol.routes.Route;

/** Checks an outside patch in a rehearsal, which leaves no row and spends no attempt. */
public record PatchCheck(
    Preflight preflight,
    DeviceProbe deviceProbe,
    RouteTrial.Factory trials,
    String id,
    String label,
    Route written) {
  /**
   * What an author is told.
   *
   * @param complete false if some checks need a CUDA device that this host lacks
   * @param failures the first is the one that would end the patch's row
   */
  public record Result(
      String schema,
      String id,
      String label,
      String kind,
      boolean passed,
      boolean complete,
      List<String> failures,
      String text) {}

  /** What keeps a patch from being handed in at all. */
  public Optional<String> refusal() {
    return preflight.failure(written);
  }

  public Result run() {
    Optional<String> refusal = refusal();
    if (refusal.isPresent()) {
      return result(true, List.of(refusal.get()));
    }
    var trial =
        trials.of(
            new RouteDraft(written, Optional::empty, () -> requireNonNull(written.patch()), null),
            written);
    if (written.onWarp() && deviceProbe.probe().device() == null) {
      return result(false, trial.failureWhileOff().stream().toList());
    }
    Route ended = trial.outcome();
    if (ended.status() == Route.Status.PASSED) {
      return result(true, List.of());
    }
    Stream<String> first = Stream.of(ended.note().replaceFirst("^\\S+ failed on ", ""));
    Stream<String> others =
        Stream.ofNullable(ended.audit()).map(Audit::failures).flatMap(List::stream);
    return result(true, Stream.concat(first, others).distinct().toList());
  }

  public static Result result(
      String id, String label, boolean onWarp, boolean complete, List<String> failures) {
    List<String> lines = new ArrayList<>();
    if (!failures.isEmpty()) {
      lines.add("FAILED — no attempt was spent.");
      failures.forEach(failure -> lines.add("  " + failure + "."));
    } else if (complete) {
      lines.add("PASSED — every check passes. `solution add` hands the patch in, to be measured.");
    } else {
      lines.add(
          "PASSED SO FAR — it parses, imports and compiles for CUDA, and is today's code while it"
              + " is switched off. No kernel has run, since this host has no CUDA device.");
    }
    return new Result(
        "warp-eval/check/v1",
        id,
        label,
        onWarp ? Route.WARP : Route.BASELINE,
        failures.isEmpty(),
        complete,
        failures,
        String.join("\n", lines));
  }

  private Result result(boolean complete, List<String> failures) {
    return result(
        id,
        label,
        written.onWarp(),
        complete,
        failures.stream()
            .map(each -> Quoting.oneLine(Quoting.replaceForeign(each, text -> text)))
            .toList());
  }
}
