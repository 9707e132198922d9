package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CROSSED;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.FACE;
import static warpeval.screen.model.Trait.MESH;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.RAY;
import static warpeval.screen.model.Trait.SPATIAL;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 2: many points or rays against the faces of one mesh. */
final class MeshQueries extends Detector {
  MeshQueries() {
    super(
        PatternClass.MESH_QUERIES,
        "few queries per mesh, or tie order and float64 being contractual");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    if (!function.mentions(FACE | RAY | MESH) || !function.mentions(SPATIAL | RAY)) {
      return null;
    }
    Detection clearest = Detection.clearer(treeOfFaces(function), bruteForce(function));

    return Detection.clearer(clearest, delegated(function));
  }

  private @Nullable Detection treeOfFaces(FunctionModel function) {
    for (Sighting query : function.all(Act.INDEX_QUERY)) {
      if (query.any(FACE | RAY)) {
        return finding(
            Clarity.CLEAR,
            "looks up faces for each point or ray in a tree on the CPU",
            query.line());
      }
    }
    return null;
  }

  private @Nullable Detection bruteForce(FunctionModel function) {
    for (Sighting selection : function.sightings()) {
      boolean tests =
          selection.act() == Act.SELECT
              || (selection.act() == Act.REDUCE && function.does(Act.SELECT));
      boolean geometric =
          tests && selection.any(CROSSED | DISTANCE) && selection.any(SPATIAL | RAY);
      Loop around = selection.loop();
      if (geometric
          && around != null
          && around.isOver(FACE)
          && selection.all(ONE_SIDED | CROSSED | ARRAY)) {
        return finding(
            Clarity.LIKELY,
            "tests all points or rays against one face after another",
            selection.line(),
            around.line());
      }
      if (geometric && selection.all(FACE | OUTER)) {
        String what = "tests every point or ray against every face in one array";
        return finding(Clarity.EXPLICIT, what, selection.madeAt(), selection.line()).withMemory();
      }
    }
    if (!function.mentions(FACE)) {
      return null;
    }
    for (Loop loop : function.loops()) {
      Loop outer = loop.parent();
      boolean nested =
          outer != null
              && (isOverQueries(outer)
                  ? loop.isOver(FACE)
                  : outer.isOver(FACE) && isOverQueries(loop));
      if (outer != null
          && nested
          && (loop.does(Act.SELECT) || callsGeometry(function, loop, 0) != null)
          && doesGeometry(function, loop)) {
        String what = "tests every point or ray against every face in nested loops";
        return finding(Clarity.EXPLICIT, what, outer.line(), loop.line());
      }
      if (isOverQueries(loop) && function.does(Act.SELECT)) {
        CallSite call = callsGeometry(function, loop, FACE);
        Sighting test = function.findAt(loop, Act.SELECT, FACE | CROSSED | ONE_SIDED);
        if (call != null || test != null) {
          int line = call != null ? call.line() : test != null ? test.line() : 0;
          return finding(
              Clarity.CLEAR, "tests all faces for each point or ray of a loop", line, loop.line());
        }
      }
    }
    return null;
  }

  private static boolean isOverQueries(Loop loop) {
    return loop.isOver(SPATIAL | RAY) && (!loop.isOver(FACE) || loop.isOver(RAY));
  }

  private static boolean doesGeometry(FunctionModel function, Loop loop) {
    return loop.does(Act.MEASURE)
        || loop.does(Act.DENSE)
        || (loop.does(Act.SELECT) && loop.does(Act.ARITHMETIC))
        || callsGeometry(function, loop, 0) != null;
  }

  /** A call in the loop, on its item, to a function that computes and compares. */
  private static @Nullable CallSite callsGeometry(FunctionModel function, Loop loop, long passed) {
    for (CallSite call : function.calls()) {
      FunctionModel callee = call.callee();
      if (callee != null
          && call.loop() == loop
          && call.passes(ONE_SIDED | PAIRED)
          && (passed == 0 || call.passes(passed))
          && callee.does(Act.SELECT)
          && callee.does(Act.ARITHMETIC)) {
        return call;
      }
    }
    return null;
  }

  private @Nullable Detection delegated(FunctionModel function) {
    for (CallSite call : function.calls()) {
      boolean known =
          function.all(Act.MESH_QUERY).stream().anyMatch(query -> query.line() == call.line());
      if (known && (call.callee() == null || call.target().isEmpty())) {
        return finding(Clarity.CLEAR, "queries a mesh through " + call.name() + "()", call.line());
      }
    }
    Sighting query = function.find(Act.MESH_QUERY, SPATIAL | MESH);
    return query == null
        ? null
        : finding(Clarity.FAINT, "queries a mesh for many points", query.line());
  }
}
