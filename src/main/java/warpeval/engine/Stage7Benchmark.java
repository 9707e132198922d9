package warpeval.engine;

import java.util.stream.Stream;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;

/** Stage 7: Warp and every baseline in one sweep, so that no ratio spans two runs or two hosts. */
record Stage7Benchmark(Work work) {
  void run(Seam seam) {
    new Sweeper(work, seam)
        .measure(
            7,
            Stream.concat(work.on(seam).baselines().stream(), Stream.of(Solution.WARP)).toList());
  }
}
