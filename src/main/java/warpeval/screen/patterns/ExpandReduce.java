package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BROADCAST;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.FEATURE;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.GRID;
import static warpeval.screen.model.Trait.MAPPED;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.NONLINEAR;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.PER_EDGE;
import static warpeval.screen.model.Trait.PRODUCT;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.SQUARED_NORM;
import static warpeval.screen.model.Trait.TRANSFORMED;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.Effort;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Library;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 4: an axis that is made and then reduced; gather, transform and scatter over edges. */
final class ExpandReduce extends Detector {
  ExpandReduce() {
    super(PatternClass.EXPAND_REDUCE, "short arrays, or a compiler that already fuses the work");
  }

  @Override
  List<Metric> exhaustedByBigArray() {
    return List.of(Metric.MEMORY, Metric.TIME);
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Detection clearest = null;
    for (Sighting sighting : function.sightings()) {
      Detection found =
          switch (sighting.act()) {
            case REDUCE -> reduction(function, sighting);
            case SELECT -> sighting.any(MASK | DISTANCE) ? null : reduction(function, sighting);
            case DENSE -> contraction(sighting);
            case SCATTER -> scatter(sighting);
            case ACCUMULATE -> accumulation(function, sighting);
            default -> null;
          };
      clearest = Detection.clearer(clearest, found);
    }
    for (CallSite call : function.calls()) {
      FunctionModel callee = call.callee();
      if (callee != null && call.feeds(Act.REDUCE) && (callee.returned() & OUTER) != 0) {
        String what = "reduces the array of all pairs that " + call.name() + "() builds";
        clearest =
            Detection.clearer(clearest, finding(Clarity.FAINT, what, call.line()).withMemory());
      }
      boolean sums =
          callee != null
              && callee.loops().isEmpty()
              && !callee.does(Act.ARITHMETIC)
              && (callee.returned() & REDUCED) != 0;
      if (sums && call.passes(OUTER) && call.passes(TRANSFORMED | MAPPED)) {
        String what =
            "broadcasts two operands against each other, then reduces the result with "
                + call.name()
                + "()";
        clearest =
            Detection.clearer(clearest, finding(Clarity.LIKELY, what, call.line()).withMemory());
      }
    }
    return clearest;
  }

  private @Nullable Detection reduction(FunctionModel function, Sighting reduced) {
    int[] lines = {reduced.madeAt(), reduced.line()};
    boolean features = Neighbours.isAboutFeatures(function, reduced.traits());
    // A sum of plain differences separates, and is how tables of relative offsets are made.
    boolean linear = !reduced.any(TRANSFORMED | DISTANCE | MAPPED);
    if (reduced.any(OUTER)
        && !linear
        && !reduced.any(OVERLAP)
        && !(features && reduced.any(DISTANCE))) {
      boolean computes = reduced.any(NONLINEAR | DISTANCE | DIFFERENCE | MAPPED);
      Clarity clarity =
          computes && !features && !reduced.any(SQUARED_NORM) ? Clarity.CLEAR : Clarity.FAINT;
      return finding(
              clarity, "broadcasts two operands against each other, then reduces the result", lines)
          .withMemory();
    }
    if (reduced.any(BROADCAST)
        && (reduced.all(NONLINEAR | DIFFERENCE | ROWWISE)
            || reduced.all(SPATIAL | TRANSFORMED | ROWWISE))) {
      return finding(Clarity.LIKELY, "adds an axis by broadcasting, then reduces the result", lines)
          .withMemory();
    }
    // On a device, the same is how a network scores its classes.
    boolean physical =
        reduced.any(SPATIAL)
            || (function.libraries().contains(Library.NUMPY) && !reduced.any(REDUCED));
    if (reduced.all(PRODUCT | NONLINEAR | ROWWISE)
        && physical
        && !reduced.any(FEATURE)
        && function.effort().count(Effort.Step.MATRIX) == 1) {
      return finding(
              Clarity.FAINT,
              "computes a term for every pair from a matrix product, then reduces it",
              reduced.line())
          .withMemory();
    }
    if (reduced.all(PER_EDGE | GRAPH | ROWWISE) && reduced.loop() == null) {
      return finding(Clarity.FAINT, "builds an array for every edge, then reduces it", lines)
          .withMemory();
    }
    Loop loop = reduced.loop();
    if (loop != null
        && loop.parent() != null
        && reduced.all(PAIRED | ARRAY | TRANSFORMED)
        && !reduced.any(DISTANCE | ROWWISE)
        && loop.does(Act.COLLECT)) {
      return finding(
          Clarity.FAINT,
          "reduces whole arrays for each pair in nested loops",
          reduced.line(),
          loop.line());
    }
    return null;
  }

  private @Nullable Detection contraction(Sighting product) {
    return product.all(OUTER | DIFFERENCE | TRANSFORMED) && !product.any(FEATURE)
        ? finding(
                Clarity.CLEAR,
                "builds a term for every pair, then sums the terms by a matrix product",
                product.madeAt(),
                product.line())
            .withMemory()
        : null;
  }

  private @Nullable Detection scatter(Sighting scattered) {
    if (!scattered.any(PER_EDGE)) {
      return null;
    }
    Clarity clarity = scattered.any(SPATIAL) ? Clarity.CLEAR : Clarity.LIKELY;
    return finding(
            clarity,
            "gathers values for each pair, transforms them and scatters them back",
            scattered.madeAt(),
            scattered.line())
        .withMemory();
  }

  private @Nullable Detection accumulation(FunctionModel function, Sighting term) {
    Loop loop = term.loop();
    if (loop == null || loop.form() != Loop.Form.EACH) {
      return null;
    }
    if (term.any(GRID)) {
      return finding(
          Clarity.LIKELY,
          "builds a whole grid for each item of a loop and adds it up",
          term.line(),
          loop.line());
    }
    Sighting lookup = function.find(Act.NEIGHBOUR_LOOKUP, 0);
    if (lookup != null && term.any(PER_EDGE) && term.any(SPATIAL)) {
      return finding(
          Clarity.CLEAR,
          "gathers each point's neighbours and adds up their terms in a Python loop",
          lookup.line(),
          term.line());
    }
    return null;
  }
}
