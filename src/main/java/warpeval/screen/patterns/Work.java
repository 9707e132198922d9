package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BROADCAST;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.PRODUCT;
import static warpeval.screen.model.Trait.RANDOM;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.TRANSFORMED;
import static warpeval.screen.model.Trait.WINDOWS;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.Effort;
import warpeval.screen.model.Effort.Step;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;

/**
 * Finds arithmetic or searching over long arrays or loops, whatever its kind. It goes by how much
 * is written and how deep it is nested, since sizes cannot be read.
 */
final class Work {
  /** Operations on whole arrays that make a chain. Fewer are found in all code that has arrays. */
  private static final int CHAIN = 8;

  /**
   * On the host, each operation is a slow pass over memory, and none is the trimming of a layer.
   */
  private static final int HOST_CHAIN = 6;

  /** Whoever compiled a function thought that its time mattered. */
  private static final int JITTED_CHAIN = 4;

  /** What a chain is credited with for an array that gains an axis, and for one that has rows. */
  private static final int WIDE = 4;

  private static final int ROWS = 3;

  /** Operations in the body of a single loop; nested loops need fewer. */
  private static final int BODY = 6;

  private static final int NESTED_BODY = 4;

  /** Around a layer or a product on a device, this many operations are only its trimmings. */
  private static final int TRIMMINGS = 4;

  /** Code that reads or writes text has to compute this many times more for that to matter. */
  private static final int AMID_FILES = 4;

  private final FunctionModel function;
  private final Predicate<FunctionModel> isHelper;
  private final boolean onDevice;
  private final boolean jitted;

  /** The work of the callees that are helpers counts as the function's own. */
  Work(FunctionModel function, Predicate<FunctionModel> isHelper) {
    this.function = function;
    this.isHelper = isHelper;
    this.onDevice = function.worksOnDevices();
    this.jitted = function.does(Act.JIT);
  }

  @Nullable Detection find() {
    Detection found = loops();
    found = found != null ? found : arrays();
    boolean ruledOut =
        found != null && (DenseAlgebra.line(function) > 0 || SerialRecurrence.line(function) > 0);
    return ruledOut ? null : found;
  }

  /**
   * For a function that some loop calls on each pass, where even a little work on arrays adds up.
   */
  @Nullable Detection findRepeated() {
    Effort own = function.effort();
    int arrays = own.count(Step.ARRAY);
    boolean computes =
        arrays > 0 && 2 * arrays + own.count(Step.PRODUCT) + own.count(Step.SUM) >= NESTED_BODY;
    boolean dense =
        own.count(Step.FACTOR) + own.count(Step.TRANSFORM) > 0 || DenseAlgebra.line(function) > 0;
    boolean plain = function.calls().size() <= arrays && !function.does(Act.FILE_ACCESS);
    return computes && plain && !dense && !onDevice
        ? general(
            PatternClass.RAGGED_BATCH,
            "works on arrays, and a loop elsewhere calls a function of its name",
            own.firstLine())
        : null;
  }

  private @Nullable Detection loops() {
    for (Loop loop : function.loops()) {
      if (loop.does(Act.TRAIN)) {
        continue;
      }
      Load load = new Load(function, loop, isHelper);
      if (isHeavy(loop, load) && !isOneChain(loop, load)) {
        // Nesting multiplies the work, and a compiled loop is one that somebody waited for.
        return kindOf(loop, load)
            .weighing(operations(loop, load) * (load.depth() + (jitted ? 4 : 2)));
      }
    }
    return null;
  }

  private boolean isHeavy(Loop loop, Load load) {
    int needed =
        loop.does(Act.FILE_ACCESS) ? AMID_FILES * BODY : load.depth() > 0 ? NESTED_BODY : BODY;
    return jitted || operations(loop, load) >= needed;
  }

  private int operations(Loop loop, Load load) {
    int arrays = load.count(Step.ARRAY);
    int products = load.count(Step.PRODUCT) + load.count(Step.NUMBER);
    // On the host, algebra on the small matrices of one item is that item's arithmetic.
    boolean perItem =
        !onDevice && (load.depth() > 0 || function.findAt(loop, Act.CARRY, PRODUCT) == null);
    int algebra = (load.count(Step.MATRIX) + load.count(Step.FACTOR)) * (perItem ? 3 : -TRIMMINGS);
    int numeric = 2 * arrays + products + algebra;
    int sums = load.count(Step.SUM);
    // Without a product, only sums of the elements of a table are surely numbers.
    int plain =
        Math.min(load.count(Step.ELEMENT), numeric + sums)
            + Math.min(sums, numeric + load.count(Step.ELEMENT));
    return numeric + plain - TRIMMINGS * load.count(Step.TRANSFORM) - load.otherCalls() / 2;
  }

  /** Each pass needs the one before, and has nothing in it that could be done side by side. */
  private boolean isOneChain(Loop loop, Load load) {
    if (jitted) {
      return false;
    }
    for (Loop around = loop; around != null; around = around.parent()) {
      if (around.form() == Loop.Form.WHILE && around.does(Act.HEAP)) {
        return true;
      }
    }
    boolean ofNumbers = load.depth() == 0 && !function.canSeeArrays() && !loop.carriesContainers();
    boolean carries = function.findAt(loop, Act.CARRY, 0) != null;
    return (carries && ofNumbers) || acceptsByChance(loop);
  }

  /** A Markov chain, whose whole state is replaced or kept, by the draw of one random number. */
  private boolean acceptsByChance(Loop loop) {
    List<Sighting> draws =
        function.all(Act.SELECT).stream()
            .filter(test -> test.any(RANDOM) && test.within(loop))
            .toList();
    return !draws.isEmpty()
        && loop.does(Act.CARRY)
        && !loop.carriesContainers()
        && draws.stream().noneMatch(draw -> isPerItem(draw.loop()));
  }

  private boolean isPerItem(@Nullable Loop loop) {
    return loop != null
        && ((loop.form() == Loop.Form.EACH && function.findAt(loop, Act.CARRY, 0) == null)
            || isPerItem(loop.parent()));
  }

  private Detection kindOf(Loop loop, Load load) {
    String where = jitted ? "jitted loop" : "Python loop";
    int[] lines = {loop.line(), loop.effort().firstLine()};
    boolean steps = loop.form() != Loop.Form.EACH;
    boolean arrays = load.count(Step.ARRAY) > 0;
    if (steps && loop.does(Act.POP)) {
      return general(PatternClass.LABELS, "works through a queue in a " + where, lines);
    }
    if (steps && (load.depth() == 0 || arrays) && function.findAt(loop, Act.CARRY, 0) != null) {
      return general(
          PatternClass.HOST_ITERATION, "computes each step from the last in a " + where, lines);
    }
    if (load.depth() == 0) {
      String what =
          load.count(Step.MATRIX) + load.count(Step.FACTOR) > 0
              ? "does matrix algebra"
              : arrays ? "works on arrays" : "computes";
      return general(PatternClass.RAGGED_BATCH, what + " on each pass of a " + where, lines);
    }
    for (Sighting sighting : function.sightings()) {
      if (sighting.act() == Act.ACCUMULATE && sighting.any(PAIRED) && sighting.within(loop)) {
        return general(
            PatternClass.WINDOWS,
            "sums a term over pairs in nested " + where + "s",
            loop.line(),
            sighting.line());
      }
    }
    return load.count(Step.ELEMENT) > 0
        ? general(
            PatternClass.STENCIL, "goes through an array by index in nested " + where + "s", lines)
        : general(PatternClass.RAGGED_BATCH, "computes in nested " + where + "s", lines);
  }

  private @Nullable Detection arrays() {
    for (Sighting sighting : function.all(Act.MEASURE)) {
      if (sighting.all(OUTER | DISTANCE) && function.effort().count(Step.MATRIX) == 0) {
        return general(
                PatternClass.NEIGHBOURS,
                "builds the distance of every pair",
                sighting.madeAt(),
                sighting.line())
            .withMemory();
      }
    }
    for (CallSite call : function.calls()) {
      if (call.isCompiled() && call.passes(ARRAY)) {
        return general(
            PatternClass.EXPAND_REDUCE,
            "hands arrays to the project's compiled code in " + call.name() + "()",
            call.line());
      }
    }
    int line = function.effort().firstLine();
    return line == 0 ? null : chain(new Load(function, null, isHelper), line);
  }

  private @Nullable Detection chain(Load load, int line) {
    // Among operations on arrays, one whose operands cannot be told is likely another.
    int arrays = load.count(Step.ARRAY);
    int open = load.count(Step.PRODUCT) + load.count(Step.SUM);
    int likely =
        !onDevice && function.does(Act.ARRAY_WORK)
            ? load.count(Step.PRODUCT) * 2 / 3 + load.count(Step.SUM) / 2
            : Math.min(open / 2, 3 * arrays);
    int operations = arrays + (jitted ? open + load.count(Step.NUMBER) : likely);
    boolean plainlyHost = !onDevice && load.count(Step.FACTOR) + load.count(Step.TRANSFORM) == 0;
    operations += widens() ? WIDE : plainlyHost && reducesRows() ? ROWS : 0;
    int trimmings =
        (onDevice ? TRIMMINGS : 1) * load.count(Step.MATRIX)
            + 3 * TRIMMINGS * load.count(Step.FACTOR)
            + TRIMMINGS * load.count(Step.TRANSFORM)
            + load.otherCalls() / (onDevice ? 2 : 3);
    int needed = jitted ? JITTED_CHAIN : plainlyHost ? HOST_CHAIN : CHAIN;
    if (operations - trimmings < (function.does(Act.FILE_ACCESS) ? AMID_FILES * CHAIN : needed)) {
      return null;
    }
    return general(
            PatternClass.EXPAND_REDUCE,
            arrays > 0
                ? "chains operations that each go over a whole array"
                : jitted
                    ? "evaluates a formula in jitted code"
                    : "evaluates a long formula on what may be arrays",
            line)
        .weighing(operations - trimmings);
  }

  /**
   * Whether it computes on an array that has gained an axis, where each operation counts for more.
   */
  private boolean widens() {
    long wide = OUTER | BROADCAST | WINDOWS;
    for (Sighting sighting : function.sightings()) {
      if (sighting.any(wide) && sighting.any(TRANSFORMED)) {
        return true;
      }
    }
    return (function.returned() & wide) != 0 && (function.returned() & TRANSFORMED) != 0;
  }

  /** Whether it reduces along an axis what it has just computed, which shows that it has rows. */
  private boolean reducesRows() {
    for (Sighting sighting : function.sightings()) {
      boolean reduces =
          sighting.act() == Act.REDUCE
              || sighting.act() == Act.MEASURE
              || sighting.act() == Act.SELECT;
      if (reduces
          && sighting.all(ROWWISE | ARRAY)
          && sighting.any(TRANSFORMED | DISTANCE)
          && !sighting.any(MASK)) {
        return true;
      }
    }
    return false;
  }

  private static Detection general(PatternClass pattern, String what, int... lines) {
    return Patterns.detectorOf(pattern).finding(Clarity.GENERAL, what, lines);
  }
}
