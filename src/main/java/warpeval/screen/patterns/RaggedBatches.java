package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.RAGGED;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.TRANSFORMED;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 8: many small problems in a Python loop, each ending in its own time. */
final class RaggedBatches extends Detector {
  RaggedBatches() {
    super(PatternClass.RAGGED_BATCH, "few problems, or padding them into one batch being enough");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Detection clearest = null;
    for (Loop loop : function.loops()) {
      boolean independent =
          function.findAt(loop, Act.CARRY, 0) == null && function.findAt(loop, Act.EXIT, 0) == null;
      if (loop.form() != Loop.Form.WHILE
          && (loop.does(Act.COLLECT) || function.findAt(loop, Act.ACCUMULATE, 0) != null)
          && !loop.does(Act.FILE_ACCESS)
          && !loop.does(Act.TRAIN)
          && independent) {
        clearest = Detection.clearer(clearest, problems(function, loop));
      }
    }
    return clearest;
  }

  private @Nullable Detection problems(FunctionModel function, Loop batch) {
    for (Loop inner : function.loops()) {
      if (inner.parent() == batch && isRagged(function, inner)) {
        return finding(
            Clarity.CLEAR,
            "runs a separate iteration for each item, each ending in its own time",
            batch.line(),
            inner.line());
      }
    }
    Sighting solver = function.findAt(batch, Act.SOLVE, 0);
    if (solver != null) {
      return finding(
          Clarity.CLEAR, "calls a solver once for each item", solver.line(), batch.line());
    }
    for (CallSite call : function.calls()) {
      FunctionModel callee = call.callee();
      if (callee != null
          && call.loop() == batch
          && call.passes(ONE_SIDED | PAIRED)
          && (solvesOne(callee) || (call.passes(RAGGED) && iterates(callee)))) {
        return finding(
            call.passes(RAGGED | ARRAY | SPATIAL) ? Clarity.LIKELY : Clarity.FAINT,
            "runs the iteration of " + call.name() + "() once for each item",
            call.line(),
            batch.line());
      }
    }
    return sameLength(function, batch);
  }

  /** Independent problems with no test of their own for when they end. */
  private @Nullable Detection sameLength(FunctionModel function, Loop batch) {
    for (Sighting sighting : function.sightings()) {
      Loop loop = sighting.loop();
      boolean recurs =
          sighting.act() == Act.CARRY && sighting.any(TRANSFORMED) && !sighting.any(ARRAY);
      if (recurs && loop != null && loop.parent() == batch && loop.does(Act.ARITHMETIC)) {
        return finding(
            Clarity.FAINT,
            "runs a separate recurrence for each item",
            batch.line(),
            sighting.line());
      }
      if (sighting.act() == Act.DENSE && sighting.any(RAGGED) && loop == batch) {
        return finding(
            Clarity.FAINT,
            "solves a problem of its own size for each item",
            sighting.line(),
            batch.line());
      }
    }
    return null;
  }

  private static boolean iterates(FunctionModel callee) {
    return callee.does(Act.ARRAY_WORK)
        && callee.loops().stream().anyMatch(loop -> loop.does(Act.SELECT));
  }

  private static boolean solvesOne(FunctionModel callee) {
    return !callee.does(Act.FILE_ACCESS)
        && (callee.does(Act.SOLVE)
            || callee.loops().stream().anyMatch(loop -> isRagged(callee, loop)));
  }

  /** A numeric recurrence whose end depends on its own values. */
  private static boolean isRagged(FunctionModel function, Loop loop) {
    return loop.does(Act.ARITHMETIC)
        && loop.does(Act.SELECT)
        && (function.findAt(loop, Act.CARRY, 0) != null
            || function.findAt(loop, Act.ACCUMULATE, 0) != null)
        && function.findAt(loop, Act.EXIT, 0) != null;
  }
}
