package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.WINDOWS;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 5b: heavy arithmetic over overlapping windows. An all-pairs sum is the widest window. */
final class Windows extends Detector {
  Windows() {
    super(PatternClass.WINDOWS, "small windows, or little arithmetic for each value read");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Detection clearest = null;
    for (Sighting sighting : function.sightings()) {
      switch (sighting.act()) {
        case REDUCE, SELECT, SORT, ACCUMULATE ->
            clearest = Detection.clearer(clearest, over(function, sighting));
        default -> {}
      }
    }
    return clearest;
  }

  private @Nullable Detection over(FunctionModel function, Sighting reduced) {
    int[] lines = {reduced.madeAt(), reduced.line()};
    if (reduced.any(WINDOWS) && !reduced.any(MASK)) {
      if (reduced.any(SCALAR)) {
        return finding(
            Clarity.CLEAR,
            "calls a Python function on the window around each element",
            reduced.line());
      }
      Loop loop = reduced.loop();
      return loop != null && loop.parent() != null
          ? finding(Clarity.CLEAR, "reads a window around each element in nested loops", lines)
          : finding(Clarity.CLEAR, "lays out every window, then reduces over each", lines)
              .withMemory();
    }
    boolean allPairs = reduced.any(PAIRED) || reduced.all(ONE_SIDED | ROWWISE);
    boolean sums = reduced.act() == Act.ACCUMULATE && reduced.loop() != null;
    if (sums
        && allPairs
        && reduced.all(DISTANCE | SPATIAL)
        && !reduced.any(GATHERED)
        && function.does(Act.ARITHMETIC)) {
      return finding(
          Clarity.LIKELY, "sums a term over every pair of points in Python loops", lines);
    }
    return null;
  }
}
