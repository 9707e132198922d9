package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CONVERGENCE;
import static warpeval.screen.model.Trait.RANDOM;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.STEPS;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Library;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/** Class 9: a long iteration whose every step ends with the host reading an array. */
final class HostIterations extends Detector {
  HostIterations() {
    super(PatternClass.HOST_ITERATION, "few steps, or steps whose time goes to one library call");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Detection clearest = null;
    for (Loop loop : function.loops()) {
      boolean other = loop.does(Act.FILE_ACCESS) || loop.does(Act.HEAP) || loop.does(Act.TRAIN);
      if (!other && (loop.form() != Loop.Form.EACH || loop.isOver(SCALAR))) {
        clearest = Detection.clearer(clearest, steps(function, loop));
      }
    }
    return clearest;
  }

  private @Nullable Detection steps(FunctionModel function, Loop loop) {
    boolean carries =
        function.all(Act.CARRY).stream()
            .anyMatch(state -> state.loop() == loop && !state.any(SCALAR));
    boolean onDevice = function.libraries().stream().anyMatch(Library::hasDevices);
    Sighting exit = function.findAt(loop, Act.EXIT, REDUCED | ARRAY);
    if (exit != null && carries) {
      boolean converges = exit.any(CONVERGENCE) && !loop.does(Act.DENSE);
      return finding(
          converges || onDevice ? Clarity.LIKELY : Clarity.FAINT,
          "updates arrays until a test of their values, made on the host, ends the loop",
          exit.line(),
          loop.line());
    }
    Sighting read = function.findAt(loop, Act.HOST_READ, 0);
    if (read != null && !read.any(RANDOM) && carries && loop.form() != Loop.Form.EACH && onDevice) {
      return finding(
          Clarity.FAINT, "copies a result to the host on each step", read.line(), loop.line());
    }
    for (CallSite call : function.calls()) {
      FunctionModel callee = call.callee();
      boolean tests =
          call.loop() == loop
              && call.feeds(Act.EXIT)
              && (callee != null || call.name().contains("converged"));
      boolean converges = function.findAt(loop, Act.EXIT, CONVERGENCE) != null;
      boolean reduces = callee != null && (callee.returned() & REDUCED) != 0;
      if (tests && (converges ? function.mentions(STEPS) : reduces && carries)) {
        return finding(
            Clarity.FAINT,
            "steps until " + call.name() + "() says on the host that it has converged",
            call.line(),
            loop.line());
      }
    }
    return null;
  }
}
