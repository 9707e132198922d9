package warpeval.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import warpeval.engine.trial.Step;
import warpeval.engine.trial.Trial;
import warpeval.engine.trial.TrialResults;
import warpeval.protocol.measured.CudaDevice;

/** The table that {@code doctor --trial} prints. */
final class TrialText {
  private TrialText() {}

  static List<String> of(Trial.Done done) {
    TrialResults results = done.results();
    int width = results.steps().stream().mapToInt(step -> step.name().length()).max().orElse(1);
    List<String> lines = new ArrayList<>();
    for (Step step : results.steps()) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%-14s %-" + width + "s %6s  %s",
              step.outcome().label(),
              step.name(),
              step.seconds() > 0 ? Math.round(step.seconds()) + " s" : "",
              step.detail()));
    }
    lines.add("");
    lines.add(verdict(results));
    if (results.steps().stream().anyMatch(Step::ranOutOfTime)) {
      lines.add("If this host is only slow, give the trial a larger --budget.");
    }
    lines.add("Every result, fit for a bug report: " + done.file());
    if (done.report() != null) {
      lines.add("The demo's report: " + done.report());
    }
    return lines;
  }

  private static String verdict(TrialResults results) {
    CudaDevice device = results.device();
    if (results.verdict() == TrialResults.Verdict.PROVEN && device != null) {
      return "This host is proven on %s, %s, in %d s."
          .formatted(device.alias(), device.name(), Math.round(results.seconds()));
    }
    long failed = results.steps().stream().filter(s -> s.outcome() == Step.Outcome.FAILED).count();
    return "This host is not proven: "
        + switch (results.verdict()) {
          case FAILED -> failed + (failed == 1 ? " step" : " steps") + " failed.";
          case NO_GPU -> "it has no usable GPU, so nothing ran on one. No step failed.";
          default -> "some steps did not run.";
        };
  }
}
