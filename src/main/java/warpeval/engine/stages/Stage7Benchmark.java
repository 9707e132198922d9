package warpeval.engine.stages;

import java.util.List;
import warpeval.engine.sweep.Sweeper;
import warpeval.engine.work.Work;
import warpeval.protocol.target.Seam;

/** Stage 7: Warp and every baseline in one sweep, so that no ratio spans two runs or two hosts. */
record Stage7Benchmark(Work work) {
  void run(Seam seam) {
    List<String> variants = work.on(seam).variants();
    new Sweeper(work, work.on(seam), 7, variants).measure();
    if (!work.on(seam).variants().equals(variants)) {
      // A patch has failed at another size, so another may be due, or the seam may be at its end.
      new Stage6Prototype(work).run(seam);
      if (work.on(seam).removal().isEmpty() && !work.on(seam).measuredEndToEnd()) {
        run(seam);
      }
    }
  }
}
