package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.BOX;
import static warpeval.screen.model.Trait.BROADCAST;
import static warpeval.screen.model.Trait.CELL;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.CONVERGENCE;
import static warpeval.screen.model.Trait.DEVICE_ARRAY;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.DOUBLED;
import static warpeval.screen.model.Trait.EQUALITY;
import static warpeval.screen.model.Trait.FLAG;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.INERT;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.MEASURE;
import static warpeval.screen.model.Trait.OFFSET;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.PER_EDGE;
import static warpeval.screen.model.Trait.PRODUCT;
import static warpeval.screen.model.Trait.RADIUS;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SCALED;
import static warpeval.screen.model.Trait.SLICED;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.SQUARE;
import static warpeval.screen.model.Trait.SQUARED_NORM;
import static warpeval.screen.model.Trait.STENCIL;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TRANSFORMED;
import static warpeval.screen.model.Trait.TWO;
import static warpeval.screen.model.Trait.WINDOWS;

import warpeval.screen.model.Act;
import warpeval.screen.model.Effort;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Token;

/** What operators do to the model's values: how axes are made, and how distances come about. */
final class Arithmetic {
  /** What is left of a value after a matrix product or another dense operation. */
  static final long AFTER_DENSE = SUBJECTS | ARRAY | DEVICE_ARRAY | DOUBLED | PER_EDGE;

  private final Frame frame;

  Arithmetic(Frame frame) {
    this.frame = frame;
  }

  Value apply(Token operator, Value left, Value right, int line) {
    boolean inert = isInert(left) || isInert(right);
    if (!inert) {
      count(operator, left, right, line);
    }
    Value result = combine(operator, left, right, line);
    return inert && !result.any(MASK) ? result.plus(INERT) : result;
  }

  private static boolean isInert(Value value) {
    return value.any(INERT) && !value.any(ARRAY);
  }

  private void count(Token operator, Value left, Value right, int line) {
    boolean whole = isWhole(left) || isWhole(right);
    boolean numbers = left.any(SCALAR) && right.any(SCALAR);
    boolean literals =
        left.any(CONSTANT) && right.any(CONSTANT) && (left.sources() | right.sources()) == 0;
    Effort.Step step =
        switch (operator) {
          case STAR, SLASH, POWER ->
              literals ? null : numbers ? Effort.Step.NUMBER : Effort.Step.PRODUCT;
          case AT, AND, OR, IN, IS -> null;
          case EQUALITY -> whole ? Effort.Step.SUM : null;
          // To weigh the items of two loops against each other is to search their pairs.
          case ORDERING, MINUS ->
              numbers
                  ? null
                  : pairing(left, right) == PAIRED ? Effort.Step.PRODUCT : Effort.Step.SUM;
          case BIT_XOR, SHIFT -> literals ? null : Effort.Step.NUMBER;
          default -> numbers ? null : Effort.Step.SUM;
        };
    // A sum of what a loop takes out of an array is as likely a sum of two numbers.
    whole &= step != Effort.Step.SUM || isLong(left) || isLong(right);
    if (step != null) {
      frame.count(whole ? Effort.Step.ARRAY : step, line);
    }
  }

  private Value combine(Token operator, Value left, Value right, int line) {
    return switch (operator) {
      case AT -> product(left.join(right), line);
      case AND, OR -> left.join(right).derive(LASTING | FLAG | MASK | CONVERGENCE, 0);
      case IN, IS -> left.join(right).derive(SUBJECTS, MASK);
      case ORDERING, EQUALITY -> compare(operator, left, right, line);
      case PLUS, MINUS -> sum(operator, left, right, line);
      case STAR -> {
        if (!left.any(CONSTANT) && !right.any(CONSTANT)) {
          frame.note(Act.ARITHMETIC, line);
        }
        Value both =
            elementwise(left, right, false, line).plus((left.traits() | right.traits()) & SQUARE);
        // A multiple of an index steps over blocks.
        both = isIndex(left) || isIndex(right) ? both.plus(TRANSFORMED) : both;
        yield left.any(TWO) || right.any(TWO) ? both.plus(DOUBLED) : both.plus(mixed(left, right));
      }
      case SLASH, FLOOR_SLASH -> {
        if (operator == Token.SLASH) {
          frame.note(Act.ARITHMETIC, line);
        }
        Value both = elementwise(left, right, false, line).plus(left.traits() & SQUARE);
        boolean byCell = left.any(SPATIAL) && right.any(CELL | RADIUS) && !left.any(DISTANCE);
        yield both.plus(
            byCell
                ? (operator == Token.SLASH ? SCALED : BINNED)
                : right.any(SCALAR) ? 0 : TRANSFORMED);
      }
      case POWER -> {
        frame.note(Act.ARITHMETIC, line);
        yield right.any(TWO)
            ? square(left)
            : elementwise(left, right, false, line).plus(TRANSFORMED);
      }
      default ->
          elementwise(left, right, false, line)
              .plus(mixed(left, right) | (left.traits() & right.traits() & MASK));
    };
  }

  private static boolean isIndex(Value value) {
    return value.any(SCALAR) && value.loops() != 0;
  }

  private static long mixed(Value left, Value right) {
    if (left.any(SCALAR) || right.any(SCALAR)) {
      return 0;
    }
    boolean fresh = !left.any(DIFFERENCE | DISTANCE) && !right.any(DIFFERENCE | DISTANCE);
    return TRANSFORMED | (fresh ? pairing(left, right) & PAIRED : 0);
  }

  Value square(Value value) {
    return value.derive(LASTING | SCALAR | RADIUS, SQUARE | TRANSFORMED).withAxes(value.newAxes());
  }

  Value product(Value operands, int line) {
    frame.count(Effort.Step.MATRIX, line);
    frame.see(Act.DENSE, line, operands);
    return operands.derive(AFTER_DENSE, PRODUCT | ARRAY | (operands.any(GATHERED) ? PER_EDGE : 0));
  }

  /** Notes that a difference has become a distance. */
  Value distance(Value difference, long added, int line) {
    long pairs = difference.all(BROADCAST | SPATIAL) ? OUTER : 0;
    Value distance = difference.derive(LASTING & ~DIFFERENCE, DISTANCE | pairs | added);
    frame.see(Act.MEASURE, line, distance);
    return distance.line() == 0 ? distance.madeAt(line) : distance;
  }

  /** How the loops around them pair two operands up. */
  static long pairing(Value left, Value right) {
    if (left.any(CONSTANT) || right.any(CONSTANT) || (left.loops() | right.loops()) == 0) {
      return 0;
    }
    if (left.loops() == right.loops()) {
      return left.any(SLICED | GATHERED) == right.any(SLICED | GATHERED) ? 0 : ONE_SIDED;
    }
    return left.loops() == 0 || right.loops() == 0 ? ONE_SIDED : PAIRED;
  }

  private Value sum(Token operator, Value left, Value right, int line) {
    Value both = elementwise(left, right, true, line);
    if (isOffsetIndex(left, right) || isOffsetIndex(right, left)) {
      both = both.plus(OFFSET);
    }
    if (both.any(STENCIL)) {
      frame.see(Act.STENCIL, line, both);
    }
    if (both.all(PRODUCT | DOUBLED | SQUARED_NORM) && !both.any(DISTANCE)) {
      return distance(both.minus(PRODUCT).madeAt(line), OUTER, line);
    }
    if (both.all(OUTER | PRODUCT) && !both.any(DIFFERENCE | DISTANCE | SQUARED_NORM)) {
      // An outer product that is added to a matrix is an update of that matrix.
      both = both.minus(OUTER);
    }
    if (operator == Token.PLUS) {
      boolean squares = left.all(SQUARE | DIFFERENCE) && right.all(SQUARE | DIFFERENCE);
      // Squares written out one by one are the two or three coordinates of a point.
      return squares && !both.any(STENCIL) ? distance(both, SPATIAL, line) : both;
    }
    if (left.any(CONSTANT) || right.any(CONSTANT)) {
      return both;
    }
    long pairing = both.any(DIFFERENCE) ? 0 : pairing(left, right);
    Value difference = both.plus(DIFFERENCE | pairing);
    return weight(both) < 2 || pairing != 0 ? difference.madeAt(line) : difference;
  }

  private static boolean isOffsetIndex(Value index, Value offset) {
    return isIndex(index) && offset.any(SCALAR) && pairing(index, offset) == PAIRED;
  }

  private Value compare(Token operator, Value left, Value right, int line) {
    Value both = elementwise(left, right, true, line);
    if (operator == Token.ORDERING) {
      long pairing = both.any(BOX) && pairing(left, right) == PAIRED ? PAIRED | OVERLAP : 0;
      Value compared = left.any(DISTANCE) ? left : right.any(DISTANCE) ? right : both;
      long roles = (left.traits() | right.traits()) & (RADIUS | MEASURE);
      frame.see(Act.SELECT, line, compared.plus(pairing | roles | MASK));
    }
    long either = left.traits() | right.traits();
    // Asking which of two results is larger is a choice, not a test for convergence.
    boolean choice =
        operator == Token.ORDERING
            && left.any(REDUCED)
            && right.any(REDUCED)
            && !both.any(DIFFERENCE);
    long reduced = either & (choice ? CONVERGENCE : REDUCED | CONVERGENCE);
    long test = operator == Token.EQUALITY ? EQUALITY : 0;
    return both.derive(
        LASTING & ~(DISTANCE | DIFFERENCE | REDUCED), MASK | TRANSFORMED | reduced | test);
  }

  /** Combines two operands element by element; {@code additive} if a new axis is likely filled. */
  Value elementwise(Value left, Value right, boolean additive, int line) {
    long both = left.traits() & right.traits();
    long traits = ((left.traits() | right.traits()) & LASTING) | (both & (CONSTANT | SCALAR));
    if (isWhole(left) || isWhole(right)) {
      traits &= ~REDUCED;
    }
    if ((traits & GATHERED) != 0) {
      traits |= PER_EDGE;
    }
    long expansion = expansion(left, right, additive) & ~traits;
    int axes = left.any(SCALAR) ? right.newAxes() : right.any(SCALAR) ? left.newAxes() : 0;
    return new Value(
        traits | expansion,
        left.loops() | right.loops(),
        left.sources() | right.sources(),
        left.newAxes() == right.newAxes() ? left.newAxes() : axes,
        expansion != 0 && (traits & OUTER) == 0
            ? line
            : (weight(right) > weight(left) ? right : left).line(),
        null,
        left.origin() != null ? left.origin() : right.origin());
  }

  /** Which operand's origin is the more worth citing. */
  private static int weight(Value value) {
    if (value.any(OUTER | PAIRED | WINDOWS)) {
      return 3;
    }
    return value.any(BROADCAST | ONE_SIDED | GATHERED) ? 2 : value.line() == 0 ? 0 : 1;
  }

  private static boolean isLong(Value value) {
    return isWhole(value)
        && (value.loops() == 0 || value.any(SLICED | TRANSFORMED | DIFFERENCE | GATHERED));
  }

  private static boolean isWhole(Value value) {
    return value.any(ARRAY) && !value.any(REDUCED);
  }

  private static long expansion(Value left, Value right, boolean additive) {
    int leftAxes = left.newAxes();
    int rightAxes = right.newAxes();
    if ((leftAxes & ~rightAxes) != 0 && (rightAxes & ~leftAxes) != 0) {
      return OUTER | ARRAY;
    }
    Value widened = leftAxes != 0 ? left : right;
    Value other = leftAxes != 0 ? right : left;
    // A leading axis alone makes a batch of one; a reduced operand gets back the axis that it lost.
    if (!additive
        || (widened.newAxes() & ~Value.axis(0)) == 0
        || other.newAxes() != 0
        || other.any(SCALAR | OUTER | WINDOWS | BROADCAST)
        || widened.any(REDUCED)) {
      return 0;
    }
    return (widened.sources() == other.sources() || widened.any(BROADCAST) ? OUTER : BROADCAST)
        | ARRAY;
  }
}
