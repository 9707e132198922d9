package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.GRID;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 5: a regular stencil on a dense grid. */
final class Stencils extends Detector {
  Stencils() {
    super(PatternClass.STENCIL, "a small grid, or working in slabs being enough");
  }

  @Override
  List<Metric> exhaustedByBigArray() {
    return List.of(Metric.MEMORY, Metric.TIME);
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Sighting stencil = function.find(Act.STENCIL, GRID);
    stencil = stencil != null ? stencil : function.find(Act.STENCIL, 0);
    if (stencil != null) {
      if (!stencil.any(ARRAY) && stencil.loop() != null && stencil.loop().parent() != null) {
        return finding(
            function.does(Act.ARITHMETIC) ? Clarity.EXPLICIT : Clarity.LIKELY,
            "updates each cell of a grid from its neighbours in nested loops",
            stencil.line());
      }
      Clarity clarity = stencil.any(GRID) ? Clarity.CLEAR : Clarity.FAINT;
      return finding(clarity, "combines shifted copies of a whole array", stencil.line())
          .withMemory();
    }
    for (Loop loop : function.loops()) {
      Sighting differences =
          loop.does(Act.DIFFERENCING) ? function.findIn(loop, Act.DIFFERENCING) : null;
      if (differences != null
          && loop.form() != Loop.Form.EACH
          && function.findAt(loop, Act.CARRY, ARRAY) != null) {
        String what = "takes finite differences of whole arrays on each step";
        return finding(Clarity.CLEAR, what, differences.line(), loop.line()).withMemory();
      }
    }
    return null;
  }
}
