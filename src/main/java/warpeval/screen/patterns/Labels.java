package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CONVERGENCE;
import static warpeval.screen.model.Trait.EQUALITY;
import static warpeval.screen.model.Trait.FLAG;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.LABEL;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.STENCIL;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 3: labels and graphs: passes until nothing changes, frontiers, union-find. */
final class Labels extends Detector {
  Labels() {
    super(
        PatternClass.LABELS,
        "small inputs, heavy contention, or a label order that callers rely on");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Sighting labelling = function.find(Act.LABELLING, 0);
    if (labelling != null) {
      return finding(
          Clarity.LIKELY, "labels or fills connected regions on the CPU", labelling.line());
    }
    Detection clearest = null;
    for (Loop loop : function.loops()) {
      if (!loop.does(Act.FILE_ACCESS) && !loop.does(Act.HEAP)) {
        clearest =
            Detection.clearer(
                clearest,
                loop.form() == Loop.Form.EACH ? perItem(function, loop) : passes(function, loop));
      }
    }
    return clearest;
  }

  private @Nullable Detection perItem(FunctionModel function, Loop loop) {
    Detection passes = loop.does(Act.EXIT) && loop.isOver(SCALAR) ? passes(function, loop) : null;
    if (passes != null) {
      return passes;
    }
    for (CallSite call : function.calls()) {
      if (call.loop() == loop && chasesParents(call.callee(), 2)) {
        return finding(
            Clarity.CLEAR, "merges sets by union-find in a Python loop", call.line(), loop.line());
      }
    }
    Sighting chase = function.find(Act.PARENT_CHASE, 0);
    if (chase != null && chase.loop() != loop) {
      return finding(
          Clarity.CLEAR, "merges sets by union-find in a Python loop", chase.line(), loop.line());
    }
    for (Loop inner : function.loops()) {
      Sighting label =
          inner.parent() == loop && inner.does(Act.POP) ? labelStore(function, inner) : null;
      if (label != null && inner.form() == Loop.Form.WHILE) {
        return finding(
            Clarity.LIKELY,
            "floods a label from each seed through a queue",
            inner.line(),
            label.line());
      }
    }
    return null;
  }

  private static @Nullable Sighting labelStore(FunctionModel function, Loop flood) {
    for (Sighting store : function.all(Act.COLLECT)) {
      if (store.within(flood) && store.any(LABEL) && !function.libraries().isEmpty()) {
        return store;
      }
    }
    return null;
  }

  private static boolean chasesParents(@Nullable FunctionModel function, int levels) {
    if (function == null || function.does(Act.PARENT_CHASE)) {
      return function != null;
    }
    return levels > 1
        && function.calls().stream()
            .anyMatch(call -> call.loop() == null && chasesParents(call.callee(), levels - 1));
  }

  private @Nullable Detection passes(FunctionModel function, Loop loop) {
    Sighting carry = function.findAt(loop, Act.CARRY, 0);
    if (carry == null && !loop.does(Act.MARK)) {
      return null;
    }
    Sighting settled = function.findAt(loop, Act.EXIT, EQUALITY | REDUCED);
    Sighting flag = function.findAt(loop, Act.EXIT, FLAG);
    settled = settled == null && !loop.does(Act.SCATTER) ? flag : settled;
    int spread = spreadingLine(function, loop);
    if (settled != null && spread > 0 && !settled.any(CONVERGENCE)) {
      return finding(
          Clarity.EXPLICIT,
          "repeats a pass over every element until nothing changes",
          settled.line(),
          spread);
    }
    Sighting dilation = function.findAt(loop, Act.DILATE, 0);
    if (dilation != null && carry != null && loop.form() != Loop.Form.EACH) {
      return finding(
          Clarity.CLEAR,
          "spreads values by repeating a neighbourhood maximum",
          dilation.line(),
          loop.line());
    }
    Sighting frontier = function.findAt(loop, Act.MARK, 0);
    if (frontier != null
        && (loop.form() == Loop.Form.REPEAT
            || (loop.form() == Loop.Form.WHILE && loop.does(Act.ARRAY_WORK)))
        && function.findAt(loop, Act.GATHER, GRAPH) != null) {
      return finding(
          Clarity.LIKELY,
          "grows a frontier by scanning the edges on each pass",
          frontier.line(),
          loop.line());
    }
    return carry == null || loop.form() != Loop.Form.WHILE
        ? null
        : inPython(function, loop, flag, carry);
  }

  /** Passes over a graph that are spelled with Python loops. */
  private @Nullable Detection inPython(
      FunctionModel function, Loop loop, @Nullable Sighting flag, Sighting carry) {
    for (Loop inner : function.loops()) {
      Loop middle = inner.parent();
      if (!loop.contains(middle)) {
        continue;
      }
      if (flag != null
          && (inner.isOver(GRAPH) || (inner.does(Act.SELECT) && inner.does(Act.COLLECT)))) {
        return finding(
            Clarity.LIKELY,
            "updates values from one another until nothing changes",
            flag.line(),
            carry.line());
      }
      boolean levels =
          middle != null
              && middle.parent() == loop
              && middle.isOverStateOf(loop)
              && inner.does(Act.COLLECT);
      if (levels
          && !loop.does(Act.POP)
          && !loop.does(Act.ARITHMETIC)
          && function.findAt(loop, Act.EXIT, 0) != null) {
        return finding(
            Clarity.FAINT,
            "grows a frontier level by level in Python loops",
            loop.line(),
            inner.line());
      }
    }
    return null;
  }

  /** Where a pass lets each element see its neighbours, or 0. */
  private static int spreadingLine(FunctionModel function, Loop loop) {
    for (Sighting sighting : function.sightings()) {
      boolean spreads =
          switch (sighting.act()) {
            case FILTER, DILATE, STENCIL, SCATTER, PARENT_CHASE -> true;
            case GATHER -> sighting.all(GRAPH | ARRAY) && function.mentions(LABEL);
            default -> false;
          };
      if (spreads && sighting.within(loop)) {
        return sighting.line();
      }
    }
    for (CallSite call : function.calls()) {
      FunctionModel callee = call.callee();
      if (call.loop() == loop
          && callee != null
          && (callee.does(Act.FILTER) || callee.does(Act.DILATE))) {
        return call.line();
      }
    }
    return 0;
  }
}
