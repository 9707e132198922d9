package warpeval.engine.census;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import warpeval.measure.process.Finished;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.Doing;
import warpeval.measure.python.WorkloadRun.Frame;
import warpeval.measure.python.WorkloadRun.Stack;
import warpeval.protocol.target.Seam;

/** Sampled runs of {@code app.py}, with a peak of 1,000 bytes. */
final class Sampled {
  private Sampled() {}

  static Samples run(double wall, Stack... stacks) {
    var finished = new Finished(0, wall, Path.of("log"), "");
    return Samples.of(
        new WorkloadRun(finished, false, 1000L, List.of(), List.of(stacks), 0, null),
        frame -> Optional.of(new Seam(frame.path(), frame.symbol(), frame.line(), null)));
  }

  static Stack stack(Doing kind, double seconds, long bytes, String... functions) {
    List<Frame> frames =
        Arrays.stream(functions)
            .map(name -> new Frame("app.py", name, 1, !name.startsWith("lib.")))
            .toList();
    return new Stack(kind, frames, seconds, bytes, 0, 1000);
  }
}
