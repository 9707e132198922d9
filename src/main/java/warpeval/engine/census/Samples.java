package warpeval.engine.census;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.Doing;
import warpeval.measure.python.WorkloadRun.Frame;
import warpeval.measure.python.WorkloadRun.Stack;
import warpeval.protocol.measured.Survey;
import warpeval.protocol.target.Seam;

/**
 * The stacks of a sampled run, which between them account for all of its time.
 *
 * @param functions those of the target that were seen, by id
 */
public record Samples(
    List<Stack> stacks,
    Map<String, Seam> functions,
    double seconds,
    @Nullable Long peakBytes,
    boolean onDevice) {
  static final String TOP_LEVEL = "<module>";

  /** {@code holder} gives the seam that a frame of the target lies in, if there can be one. */
  static Samples of(WorkloadRun run, Function<Frame, Optional<Seam>> holder) {
    Map<String, Seam> functions = new HashMap<>();
    Map<Frame, Frame> names = new HashMap<>();
    Function<Frame, Frame> naming =
        frame -> {
          Optional<Seam> seam = frame.inTarget() ? holder.apply(frame) : Optional.empty();
          seam.ifPresent(found -> functions.putIfAbsent(found.id(), found));
          return seam.map(found -> functions.getOrDefault(found.id(), found))
              .map(found -> new Frame(found.path(), found.symbol(), found.line(), true))
              .orElse(frame.inTarget() ? new Frame(frame.path(), TOP_LEVEL, 0, true) : frame);
        };
    // A parent seems to wait for nobody while its workers keep their locks and cannot say so.
    double waiting = seconds(run.stacks(), stack -> stack.kind() == Doing.WAITING);
    double busy = seconds(run.stacks(), stack -> stack.kind() != Doing.WAITING);
    double rest = Math.max(0, run.finished().seconds() - run.unobservedS() - busy);
    double waited = Math.min(waiting, rest);
    List<Stack> stacks = new ArrayList<>();
    for (Stack stack : run.stacks()) {
      boolean isBytecode = stack.kind() == Doing.BYTECODE;
      double scale =
          isBytecode ? 0 : stack.kind() == Doing.WAITING && waiting > 0 ? waited / waiting : 1;
      stacks.add(
          new Stack(
              isBytecode ? Doing.START_UP : stack.kind(),
              stack.frames().stream()
                  .map(frame -> names.computeIfAbsent(frame, naming))
                  .distinct()
                  .toList(),
              stack.seconds() * scale,
              stack.highBytes(),
              stack.atPeakBytes(),
              stack.peakBytes()));
    }
    stacks.add(new Stack(Doing.START_UP, List.of(), rest - waited, 0, 0, 0));
    stacks.add(new Stack(Doing.WAITING, List.of(), run.unobservedS(), 0, 0, 0));
    return new Samples(
        stacks, functions, seconds(stacks, stack -> true), run.peakBytes(), run.device() != null);
  }

  static Predicate<Stack> under(String function) {
    return stack ->
        stack.frames().stream().anyMatch(frame -> frame.inTarget() && frame.id().equals(function));
  }

  static Predicate<Stack> doing(Doing first, Doing... others) {
    Set<Doing> kinds = EnumSet.of(first, others);
    return stack -> kinds.contains(stack.kind());
  }

  static Optional<Frame> innermostOwn(Stack stack) {
    return stack.frames().stream().filter(Frame::inTarget).reduce((outer, inner) -> inner);
  }

  double share(Predicate<Stack> which) {
    return seconds(stacks, which) / seconds;
  }

  Survey.Cost cost(Predicate<Stack> which) {
    return cost(stacks.stream().filter(which).toList());
  }

  /** Memory that was taken at different times does not add up. */
  Survey.Cost cost(List<Stack> some) {
    long seen = some.stream().mapToLong(Stack::peakBytes).max().orElse(0);
    long held =
        Math.max(
            some.stream().mapToLong(Stack::highBytes).max().orElse(0),
            some.stream().mapToLong(Stack::atPeakBytes).sum());
    boolean isWeighed = stacks.stream().anyMatch(stack -> stack.peakBytes() > 0);
    return new Survey.Cost(
        seconds(some, stack -> true) / seconds,
        peakBytes == null || !isWeighed ? null : Math.min(1, (double) held / (double) peakBytes),
        seen == 0 ? null : seen);
  }

  private static double seconds(List<Stack> stacks, Predicate<Stack> which) {
    return stacks.stream().filter(which).mapToDouble(Stack::seconds).sum();
  }
}
