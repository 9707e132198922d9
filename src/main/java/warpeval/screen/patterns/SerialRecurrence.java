package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.BROADCAST;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.OUTER;

import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/**
 * Recognizes a recurrence with no batch axis. That ends a run, so it holds only for a function with
 * one loop, no call that could hide work, and state that is shown to be single numbers.
 */
public final class SerialRecurrence {
  private SerialRecurrence() {}

  /** The line where a step takes over from the last, if it is serial beyond doubt; else 0. */
  public static int line(FunctionModel function) {
    if (!function.isComplete() || function.loops().size() != 1 || function.hasTinyLoops()) {
      return 0;
    }
    Loop loop = function.loops().get(0);
    Sighting carry = function.findAt(loop, Act.CARRY, 0);
    if (!hidesNothing(function, loop)) {
      return 0;
    }
    Sighting heap = function.findAt(loop, Act.HEAP, 0);
    if (heap != null) {
      return loop.form() == Loop.Form.WHILE && !loop.does(Act.ARRAY_WORK) ? heap.line() : 0;
    }
    boolean scalar =
        loop.carriesOnlyScalars()
            || (!function.canSeeArrays()
                && !function.does(Act.ARRAY_WORK)
                && !loop.carriesContainers());
    return carry != null && loop.does(Act.ARITHMETIC) && scalar ? carry.line() : 0;
  }

  private static boolean hidesNothing(FunctionModel function, Loop loop) {
    for (Sighting sighting : function.sightings()) {
      boolean harmless =
          switch (sighting.act()) {
            case ARRAY_WORK, ARITHMETIC, HEAP, CARRY, COLLECT, ACCUMULATE, EXIT -> true;
            case SELECT -> sighting.any(MASK) || !sighting.within(loop);
            case REDUCE, HOST_READ -> !sighting.within(loop);
            default -> false;
          };
      if (!harmless || sighting.any(OUTER | BROADCAST | DISTANCE)) {
        return false;
      }
    }
    return function.calls().stream()
        .allMatch(call -> isScalarHelper(call.callee()) && !call.target().isEmpty());
  }

  private static boolean isScalarHelper(@Nullable FunctionModel callee) {
    return callee != null
        && callee.isComplete()
        && callee.loops().isEmpty()
        && callee.calls().isEmpty()
        && !callee.does(Act.ARRAY_WORK)
        && !callee.does(Act.DENSE);
  }
}
