package warpeval.engine.stages;

import java.util.List;
import warpeval.engine.sweep.Sweeper;
import warpeval.engine.work.Recorder;
import warpeval.protocol.target.Seam;

/** Stage 7: Warp and every baseline in one sweep, so that no ratio spans two runs or two hosts. */
record Stage7Benchmark(Recorder recorder, Sweeper sweeper, Stage6Prototype prototype, Seam seam) {
  void run() {
    List<String> routes = recorder.on(seam).timedRoutes();
    sweeper.measure(7, routes);
    if (!recorder.on(seam).timedRoutes().equals(routes)) {
      // A patch has failed at another size, so another may be due, or the seam may be at its end.
      prototype.run();
      if (recorder.on(seam).removal().isEmpty() && !recorder.on(seam).measuredEndToEnd()) {
        run();
      }
    }
  }
}
