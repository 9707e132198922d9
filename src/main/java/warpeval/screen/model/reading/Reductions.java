package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.BOX;
import static warpeval.screen.model.Trait.BROADCAST;
import static warpeval.screen.model.Trait.DEVICE_ARRAY;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.EQUALITY;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.LITERAL;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.PER_EDGE;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SQUARE;
import static warpeval.screen.model.Trait.SQUARED_NORM;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TRANSFORMED;
import static warpeval.screen.model.Trait.WINDOWS;

import warpeval.screen.model.Act;
import warpeval.screen.model.Value;

/** Operations that take an axis away: sums, norms, minima and their kin. */
final class Reductions {
  private static final long AFTER = SUBJECTS | DEVICE_ARRAY | EQUALITY | PER_EDGE | BINNED;

  private final Frame frame;
  private final Arithmetic arithmetic;

  Reductions(Frame frame, Arithmetic arithmetic) {
    this.frame = frame;
    this.arithmetic = arithmetic;
  }

  Value apply(Operation operation, Call call) {
    Value operand = call.first().plus(operation == Operation.NORM ? TRANSFORMED : 0);
    int line = call.line();
    boolean plain = call.isPlainPython();
    boolean twoOperands = call.operand(1) != null && !call.second().any(SCALAR | LITERAL);
    boolean picks = operation == Operation.LEAST || operation == Operation.GREATEST;
    if (picks
        && (plain ? call.operand(1) != null : twoOperands)
        && !call.name().startsWith("top")) {
      return extremum(call);
    }
    if (!plain) {
      frame.note(Act.ARRAY_WORK, line);
    }
    boolean alongAxis = !plain && call.axisAt(operation == Operation.NORM ? 2 : 1) != null;
    long array = plain ? 0 : ARRAY;
    long form = array | (alongAxis ? ROWWISE : 0);
    boolean sumsSquares = operation == Operation.SUM && operand.any(SQUARE);
    if (operand.any(DIFFERENCE)
        && (operation == Operation.NORM || (sumsSquares && !operand.any(DISTANCE)))) {
      return distance(operand, form, line);
    }
    // min(points, key=lambda p: dist(p, q)) picks by the key.
    Value reduced =
        (plain ? call.all() : operand).minus(operand.any(DISTANCE) ? 0 : ROWWISE).plus(form);
    switch (operation) {
      case SORT -> frame.see(Act.SORT, line, reduced);
      case LEAST -> frame.see(Act.SELECT, line, reduced);
      // The best overlap is a search; the greatest distance is only a statistic.
      case GREATEST -> frame.see(reduced.any(OVERLAP) ? Act.SELECT : Act.REDUCE, line, reduced);
      case RANK -> frame.see(Act.SORT, line, reduced.plus(REDUCED));
      default -> frame.see(Act.REDUCE, line, reduced);
    }
    if (operation == Operation.SORT) {
      return operand.derive(SUBJECTS | WINDOWS, array | (call.name().contains("arg") ? INDEX : 0));
    }
    long kept =
        AFTER | (operation == Operation.NORM && alongAxis ? BROADCAST | OUTER | TRANSFORMED : 0);
    kept |= operand.any(OVERLAP) && call.name().equals("prod") ? OVERLAP | DISTANCE | OUTER : 0;
    long squares = sumsSquares ? SQUARED_NORM : 0;
    return operand.derive(
        kept, array | squares | (plain && !operand.any(ARRAY) ? SCALAR : REDUCED));
  }

  private Value distance(Value difference, long form, int line) {
    boolean total = (form & ROWWISE) == 0 && (form & ARRAY) != 0;
    Value distance =
        arithmetic.distance(
            difference.minus(total ? ROWWISE | OUTER | BROADCAST : ROWWISE), form, line);
    if (difference.any(OUTER | BROADCAST | WINDOWS)) {
      frame.see(Act.REDUCE, line, difference.plus(form | SQUARED_NORM));
    }
    return total ? distance.plus(REDUCED) : distance;
  }

  /** The larger or smaller of two. Between the corners of two boxes, it measures their overlap. */
  Value extremum(Call call) {
    if (call.isPlainPython()) {
      frame.mustBeScalar(call.all());
    }
    Value both = arithmetic.elementwise(call.first(), call.second(), true, call.line());
    boolean corners = call.first().any(BOX) && call.second().any(BOX) && !both.any(DISTANCE);
    long pairing = call.pairing();
    if (corners && (both.any(OUTER | BROADCAST) || pairing != 0)) {
      long rows = both.any(ARRAY) ? ROWWISE : 0;
      return arithmetic.distance(both, pairing | OVERLAP | rows, call.line());
    }
    return both.plus(both.any(OUTER | BROADCAST) ? TRANSFORMED : 0);
  }
}
