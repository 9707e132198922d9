package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.CAPACITY;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.FEATURE;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.MEASURE;
import static warpeval.screen.model.Trait.NEIGHBOUR;
import static warpeval.screen.model.Trait.NONLINEAR;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.RADIUS;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.TRANSFORMED;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 1: a distance or overlap test between two sets, then a threshold, top-k or minimum. */
final class Neighbours extends Detector {
  Neighbours() {
    super(
        PatternClass.NEIGHBOURS,
        "few points, more than three dimensions, or no bound on neighbours");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Detection clearest = Detection.clearer(treeQuery(function), cellList(function));
    for (Sighting selection : function.sightings()) {
      if (selection.act() != Act.SELECT && selection.act() != Act.SORT) {
        continue;
      }
      if (selection.any(DISTANCE)) {
        clearest = Detection.clearer(clearest, search(function, selection));
      } else if (selection.all(MEASURE | RADIUS) && function.does(Act.FIND)) {
        clearest =
            Detection.clearer(
                clearest,
                finding(
                    Clarity.FAINT,
                    "keeps the distances that lie within a radius",
                    selection.line()));
      } else if (selection.all(OVERLAP | PAIRED)) {
        clearest =
            Detection.clearer(
                clearest,
                finding(
                    Clarity.LIKELY,
                    "compares every box with every other in nested loops",
                    selection.line()));
      }
    }
    for (CallSite call : function.calls()) {
      clearest = Detection.clearer(clearest, searchOverCallee(function, call));
    }
    clearest = Detection.clearer(clearest, neighbourLoop(function));
    return Detection.clearer(clearest, distanceMatrix(function));
  }

  /** The same search over descriptors or embeddings is dense algebra. */
  static boolean isAboutFeatures(FunctionModel function, long traits) {
    return (traits & SPATIAL) == 0
        && ((traits & FEATURE) != 0 || (function.mentions(FEATURE) && !function.mentions(SPATIAL)));
  }

  private @Nullable Detection search(FunctionModel function, Sighting selection) {
    if (isAboutFeatures(function, selection.traits())) {
      return null;
    }
    boolean spatial =
        selection.any(SPATIAL | RADIUS)
            || function.mentions(RADIUS)
            || (selection.any(MASK) && function.mentions(NEIGHBOUR));
    boolean search = function.mentions(RADIUS) || !selection.any(MASK);
    Clarity clarity = !spatial ? Clarity.LIKELY : search ? Clarity.EXPLICIT : Clarity.CLEAR;
    int[] lines = {selection.madeAt(), selection.line()};
    String measure = selection.any(OVERLAP) ? "overlap" : "distance";
    if (selection.any(OUTER)) {
      String what = "builds the " + measure + " of every pair as one array, then selects from it";
      return finding(spatial || selection.any(MASK) ? clarity : Clarity.FAINT, what, lines)
          .withMemory();
    }
    if (selection.any(PAIRED)) {
      return finding(clarity, "tests the " + measure + " of pairs in nested loops", lines);
    }
    if (selection.all(ONE_SIDED | ROWWISE)) {
      String what =
          selection.any(GATHERED)
              ? "tests the distances to each point's neighbours in a Python loop"
              : "scans a whole array by " + measure + " for each item of a loop";
      return finding(selection.any(GATHERED) && spatial ? Clarity.CLEAR : clarity, what, lines);
    }
    if (spatial && selection.all(GATHERED | RADIUS | ROWWISE)) {
      return finding(Clarity.CLEAR, "prunes candidate pairs by their distance", lines);
    }
    Loop loop = selection.loop();
    boolean oneLoop = selection.any(ONE_SIDED) && (loop == null || loop.parent() == null);
    boolean scans = oneLoop || selection.any(ROWWISE) || function.does(Act.FIND);
    if (spatial && search && scans && !selection.any(REDUCED)) {
      return finding(Clarity.FAINT, "scans every point by " + measure + " for one query", lines);
    }
    return null;
  }

  /** A helper measures, and the caller selects. */
  private @Nullable Detection searchOverCallee(FunctionModel function, CallSite call) {
    FunctionModel callee = call.callee();
    if (callee == null || !(call.feeds(Act.SELECT) || call.feeds(Act.SORT))) {
      return null;
    }
    if ((callee.returned() & DISTANCE) == 0) {
      boolean formula =
          call.passes(PAIRED)
              && call.passes(SPATIAL)
              && callee.loops().isEmpty()
              && (callee.returned() & (DIFFERENCE | TRANSFORMED)) == (DIFFERENCE | TRANSFORMED);
      return formula
          ? finding(
              Clarity.FAINT, "tests pairs in nested loops by " + call.name() + "()", call.line())
          : null;
    }
    long returned = callee.returned();
    boolean spatial =
        call.passes(SPATIAL) || (returned & SPATIAL) != 0 || function.mentions(RADIUS | NEIGHBOUR);
    if (!spatial || (call.passes(FEATURE) && !call.passes(SPATIAL))) {
      return null;
    }
    String helper = call.name() + "()";
    if ((returned & OUTER) != 0) {
      String what =
          "selects from the "
              + ((returned & OVERLAP) != 0 ? "overlaps" : "distances")
              + " of every pair, which "
              + helper
              + " builds";
      return finding(Clarity.CLEAR, what, call.line()).withMemory();
    }
    if (call.passes(PAIRED) || (returned & PAIRED) != 0) {
      return finding(Clarity.CLEAR, "tests pairs in nested loops by " + helper, call.line());
    }
    if ((returned & ROWWISE) != 0 && (call.passes(ONE_SIDED) || function.mentions(RADIUS))) {
      return finding(
          Clarity.LIKELY, "selects from a scan of every point by " + helper, call.line());
    }
    return null;
  }

  private @Nullable Detection treeQuery(FunctionModel function) {
    for (Sighting query : function.all(Act.INDEX_QUERY)) {
      boolean spatial = query.any(SPATIAL | RADIUS) || function.mentions(SPATIAL | RADIUS);
      if ((spatial || query.any(ARRAY)) && !isAboutFeatures(function, query.traits())) {
        Clarity clarity = spatial && query.any(ARRAY) ? Clarity.CLEAR : Clarity.LIKELY;
        return finding(clarity, "queries a spatial tree on the CPU", query.line());
      }
    }
    return null;
  }

  /** Asks a neighbour list for one point after another, and measures what it gets. */
  private @Nullable Detection neighbourLoop(FunctionModel function) {
    for (Sighting lookup : function.all(Act.NEIGHBOUR_LOOKUP)) {
      Loop loop = lookup.loop();
      if (loop == null) {
        continue;
      }
      boolean measures =
          function.does(Act.MEASURE)
              || function.calls().stream()
                  .anyMatch(
                      call ->
                          call.line() == lookup.line()
                              && call.callee() != null
                              && call.callee().does(Act.MEASURE));
      if (measures || lookup.any(RADIUS)) {
        return finding(
            Clarity.LIKELY,
            "asks for the neighbours of one point after another in a Python loop",
            lookup.line(),
            loop.line());
      }
    }
    return null;
  }

  private @Nullable Detection cellList(FunctionModel function) {
    Sighting binning = function.find(Act.SORT, BINNED);
    binning = binning != null ? binning : function.find(Act.BUCKET, BINNED);
    if (binning == null
        || !(function.mentions(RADIUS | NEIGHBOUR | CAPACITY) || function.does(Act.MEASURE))) {
      return null;
    }
    return finding(
        Clarity.CLEAR, "sorts points into the cells of a grid to find neighbours", binning.line());
  }

  /** Distances of all pairs that the caller will select from. */
  private @Nullable Detection distanceMatrix(FunctionModel function) {
    long returned = function.returned();
    for (Sighting measure : function.all(Act.MEASURE)) {
      boolean allPairs = measure.any(OUTER | PAIRED) || measure.all(ONE_SIDED | ROWWISE);
      boolean kept = (returned & DISTANCE) != 0 && (returned & NONLINEAR) == 0;
      if (allPairs && measure.any(SPATIAL) && kept && !function.does(Act.ACCUMULATE)) {
        String what =
            "builds the " + (measure.any(OVERLAP) ? "overlap" : "distance") + " of every pair";
        return finding(Clarity.CLEAR, what, measure.madeAt(), measure.line()).withMemory();
      }
    }
    return null;
  }
}
