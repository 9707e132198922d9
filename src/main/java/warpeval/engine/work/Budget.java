package warpeval.engine.work;

import java.util.Optional;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.plan.Plan;

/** Shares out among the sweeps what is left of one command's time. */
public record Budget(Recorder recorder, Workspace workspace, long startedNanos) {
  /** One sweep's part of {@code --budget}, if each open seam has so many still to come. */
  public Optional<Double> stated(int sweepsPerSeam) {
    return recorder.plan().number(Plan.Part.BUDGET).map(budget -> partOf(budget, sweepsPerSeam));
  }

  /** The same under the usual pace. A cluster has none, since its queue takes what it takes. */
  public Optional<Double> usual() {
    double limit =
        Pace.usualLimit(recorder.census().whole().seconds(), openSeams())
            + workspace.secondsAside();
    return workspace.onCluster() ? Optional.empty() : Optional.of(partOf(limit, 1));
  }

  private double partOf(double limit, int sweepsPerSeam) {
    double spent = (System.nanoTime() - startedNanos) / 1e9;
    return Math.max(0, limit - spent) / Math.max(1, openSeams() * sweepsPerSeam);
  }

  private int openSeams() {
    return recorder.evaluation().unfinished().size();
  }
}
