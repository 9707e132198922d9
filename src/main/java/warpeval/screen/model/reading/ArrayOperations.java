package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.BROADCAST;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.CONVOLVED;
import static warpeval.screen.model.Trait.COUNT;
import static warpeval.screen.model.Trait.CROSSED;
import static warpeval.screen.model.Trait.DEVICE_ARRAY;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.EQUALITY;
import static warpeval.screen.model.Trait.FLAG;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.GRID;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.INERT;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.MAPPED;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.MEASURE;
import static warpeval.screen.model.Trait.NONLINEAR;
import static warpeval.screen.model.Trait.OFFSET;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.PER_EDGE;
import static warpeval.screen.model.Trait.PRODUCT;
import static warpeval.screen.model.Trait.RAGGED;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SCALED;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.SQUARE;
import static warpeval.screen.model.Trait.SQUARED_NORM;
import static warpeval.screen.model.Trait.STENCIL;
import static warpeval.screen.model.Trait.STEPS;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TRANSFORMED;
import static warpeval.screen.model.Trait.VECTOR;
import static warpeval.screen.model.Trait.WINDOWS;

import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.Effort;
import warpeval.screen.model.Library;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** What the functions and methods of the array libraries do to the model's values. */
final class ArrayOperations {
  private final Frame frame;
  private final Arithmetic arithmetic;
  private final Reductions reductions;
  private final Vocabulary vocabulary;

  ArrayOperations(Frame frame, Arithmetic arithmetic, Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
    this.frame = frame;
    this.arithmetic = arithmetic;
    this.reductions = new Reductions(frame, arithmetic);
  }

  /** Operations that projects and add-on libraries provide under the same name and meaning. */
  static boolean isWrappable(Operation operation) {
    return switch (operation) {
      case SCATTER, DISTANCE_MATRIX, WINDOWS, DILATE, WRAP, VMAP, RESAMPLE, MATMUL -> true;
      default -> false;
    };
  }

  /** Null for an operation that is not about arrays. */
  @Nullable Value apply(Operation operation, Call call) {
    Value first = call.first();
    int line = call.line();
    boolean ofNumber =
        call.isOfNumbers() && (operation == Operation.ABSOLUTE || operation == Operation.TRUNCATE);
    long array = call.library().hasArrays() && !ofNumber ? ARRAY : 0;
    if (call.name().equals("outer") && call.isUnder("subtract")) {
      return call.all().derive(LASTING, OUTER | DIFFERENCE | ARRAY).madeAt(line);
    }
    return switch (operation) {
      case INSPECT -> first.derive(SUBJECTS, SCALAR).from(null);
      case KEEP ->
          first
              .derive(~(CONSTANT | FLAG | INERT), call.isPlainPython() ? INERT : array)
              .withAxes(first.newAxes());
      case TILE ->
          first
              .derive(LASTING | INDEX, array | (first.newAxes() == 0 ? 0 : BROADCAST))
              .withAxes(first.newAxes());
      case WINDOW_CALLBACK -> array == 0 ? null : windowCallback(call);
      case REARRANGE -> first.derive(LASTING | MASK | INDEX, array);
      case ELEMENTWISE -> mapped(call, array | (first.traits() & MASK));
      case NONLINEAR -> mapped(call, array | NONLINEAR | TRANSFORMED);
      case TRUNCATE -> truncated(call).plus(call.name().equals("astype") ? ARRAY : array);
      case ABSOLUTE ->
          first.plus(array | TRANSFORMED | (first.any(DIFFERENCE) ? SQUARE : 0)).minus(CONSTANT);
      case SQUARE -> arithmetic.square(first);
      case POWER -> binary(Token.POWER, call);
      case ADD -> call.isMethod() && !first.any(ARRAY) ? null : binary(Token.PLUS, call);
      case SUBTRACT -> binary(Token.MINUS, call);
      case MULTIPLY -> binary(Token.STAR, call);
      case DIVIDE -> binary(Token.SLASH, call);
      case COMPARE -> binary(Token.ORDERING, call);
      case EXTREMUM -> reductions.extremum(call);
      case EQUAL -> call.all().derive(SUBJECTS, EQUALITY | REDUCED | ARRAY);
      case RESHAPE -> first.derive(LASTING | INDEX, ARRAY).withAxes(unitAxes(call));
      case NEW_AXIS -> first.derive(LASTING, ARRAY).withAxes(first.newAxes() | newAxis(call));
      case OUTER -> call.all().derive(SUBJECTS, OUTER | PRODUCT | ARRAY).madeAt(line);
      case ALLOCATE -> Value.of(ARRAY | (isOneDimensional(call) ? VECTOR : 0));
      case GRID -> Value.of(ARRAY | GRID);
      case SUM, TEST, LEAST, GREATEST, RANK, SORT, NORM -> reductions.apply(operation, call);
      case FIND -> found(call);
      case SEARCH -> did(Act.SEARCH, call, 0);
      case HYPOT ->
          call.all().any(DIFFERENCE)
              ? arithmetic.distance(call.all(), SPATIAL, line)
              : mapped(call, array);
      case DISTANCE -> pointDistance(call);
      case DISTANCE_MATRIX ->
          arithmetic.distance(
              call.all().madeAt(line),
              OUTER | ARRAY | (call.name().endsWith("iou") ? OVERLAP : 0),
              line);
      case DOT -> dot(call);
      case MATMUL -> arithmetic.product(call.all(), line);
      case CROSS -> arithmetic.elementwise(first, call.second(), true, line).plus(CROSSED | array);
      case DENSE, FACTOR -> call.isMethod() && !first.any(ARRAY) ? null : did(Act.DENSE, call, 0);
      case CONVOLVE -> did(Act.FILTER, call, CONVOLVED).madeAt(line);
      case DILATE -> did(Act.DILATE, call, 0);
      case WINDOWS -> windows(call);
      case ROLL -> rolled(call);
      case DIFFERENCING -> array == 0 ? null : did(Act.DIFFERENCING, call, 0);
      case RESAMPLE -> did(Act.RESAMPLE, call, call.all().traits() & GRID);
      case GATHER -> did(Act.GATHER, call, GATHERED).madeAt(line);
      case SCATTER -> call.name().equals("scatter") && !takesArrays(call) ? null : scattered(call);
      case VMAP ->
          first.plus(first.any(MAPPED) ? OUTER : MAPPED).plus(measuring(first)).madeAt(line);
      case WRAP -> first;
      case HOST_READ -> did(Act.HOST_READ, call, first.traits() & LASTING).minus(DEVICE_ARRAY);
      case NUMBER -> number(call);
      default -> null;
    };
  }

  private long measuring(Value function) {
    Reference target = function.reference();
    return target == null ? 0 : vocabulary.of(target.lastName()).traits() & MEASURE;
  }

  /** Tells a scatter of values from a scatter plot. */
  private static boolean takesArrays(Call call) {
    return !call.isUnder("plot") && (!call.isMethod() || call.first().any(ARRAY));
  }

  private Value did(Act act, Call call, long added) {
    frame.note(Act.ARRAY_WORK, call.line());
    frame.see(act, call.line(), call.all());
    return call.all().derive(Arithmetic.AFTER_DENSE & ~PER_EDGE, ARRAY | added);
  }

  private Value binary(Token operator, Call call) {
    return arithmetic.apply(operator, call.first(), call.second(), call.line());
  }

  private Value mapped(Call call, long added) {
    frame.note(Act.ARITHMETIC, call.line());
    if (call.isPlainPython()) {
      frame.mustBeScalar(call.all());
    }
    if (call.name().equals("where") && call.operand(1) == null) {
      return found(call);
    }
    if (call.isOfNumbers()) {
      return call.all().derive(LASTING, (added & ~ARRAY) | SCALAR);
    }
    return call.all().derive(LASTING, added).withAxes(call.first().newAxes());
  }

  private Value windowCallback(Call call) {
    frame.see(Act.REDUCE, call.line(), call.first().derive(SUBJECTS, WINDOWS | SCALAR));
    return call.first().derive(SUBJECTS, ARRAY);
  }

  /** Most scatters write into their first operand. */
  private Value scattered(Call call) {
    Node written = call.operand(0);
    String name = written == null ? null : Expressions.variableOf(written);
    if (name != null && (call.name().equals("at") || call.name().endsWith("_"))) {
      frame.update(name, Value.UNKNOWN, call.all().derive(SUBJECTS, ARRAY), call.line());
    }
    return did(Act.SCATTER, call, 0);
  }

  private Value found(Call call) {
    frame.see(Act.FIND, call.line(), call.first());
    return call.first().derive(SUBJECTS, ARRAY | INDEX | RAGGED);
  }

  /** A window that moves by its own size overlaps no other. */
  private static Value windows(Call call) {
    Node size = call.operand(2);
    Node stride = call.operand(3);
    boolean tiles =
        call.isMethod() && size != null && stride != null && Literals.same(size, stride);
    return call.first().derive(SUBJECTS, ARRAY | (tiles ? 0 : WINDOWS)).madeAt(call.line());
  }

  private Value number(Call call) {
    if (!call.isMethod() && call.first().all(ARRAY | REDUCED)) {
      frame.see(Act.HOST_READ, call.line(), call.first());
    }
    return call.first();
  }

  private static Value truncated(Call call) {
    Node type = call.name().equals("astype") ? call.operand(1) : null;
    boolean toInteger = type == null || type.text().contains("int");
    return call.first().plus(toInteger && call.first().any(SCALED) ? BINNED : 0);
  }

  private Value pointDistance(Call call) {
    long pairing = call.pairing();
    long spatial = call.library() == Library.PYTHON ? SPATIAL : 0;
    return arithmetic.distance(call.all().madeAt(call.line()), pairing | spatial, call.line());
  }

  private Value dot(Call call) {
    Value all = call.all();
    boolean einsum = call.name().equals("einsum");
    if (einsum && call.library() == Library.NUMPY) {
      // NumPy runs it as loops of its own, and not through BLAS.
      frame.count(Effort.Step.ARRAY, call.line());
      frame.count(Effort.Step.ARRAY, call.line());
    }
    if (call.repeatsOperand() && all.any(DIFFERENCE)) {
      return arithmetic.distance(all, einsum ? ROWWISE : 0, call.line());
    }
    if (call.repeatsOperand() && einsum && !all.any(OUTER)) {
      return arithmetic.product(all, call.line()).minus(PRODUCT).plus(SQUARED_NORM);
    }
    if (all.any(OUTER) && all.any(DIFFERENCE)) {
      frame.see(Act.REDUCE, call.line(), all);
    }
    return arithmetic.product(all, call.line());
  }

  private Value rolled(Call call) {
    Node array = call.operand(0);
    boolean byOffsets = call.second().any(OFFSET) && call.second().sources() != 0;
    boolean nested = array != null && array.is(Kind.CALL) && array.child(0).text().equals("roll");
    if (byOffsets || (nested && call.second().loops() != 0)) {
      frame.see(Act.STENCIL, call.line(), call.first().plus(ARRAY | (byOffsets ? GRID : 0)));
    }
    boolean stencil =
        array != null && frame.shifts.completesStencil(array, Literals.fingerprint(call.node()));
    Node axis = call.axisAt(2);
    boolean acrossRows = axis != null && Literals.integer(axis, 1) != 0;
    return call.first()
        .derive(LASTING, ARRAY | (stencil ? STENCIL : 0) | (stencil && acrossRows ? GRID : 0));
  }

  private static int newAxis(Call call) {
    Node axis = call.axisAt(1);
    int position = axis == null ? Integer.MAX_VALUE : Literals.integer(axis, Integer.MAX_VALUE);
    return position == Integer.MAX_VALUE ? 0 : Value.axis(position);
  }

  /** The axes of length one in the new shape of a reshape. */
  private static int unitAxes(Call call) {
    Node shape = call.operand(1);
    boolean packed = shape != null && shape.is(Kind.SEQUENCE);
    int start = packed ? 0 : call.isMethod() ? 1 : 2;
    Node lengths = shape != null && packed ? shape : call.node();
    int axes = 0;
    for (int i = start; i < lengths.size(); i++) {
      axes |= Literals.integer(lengths.child(i), 0) == 1 ? Value.axis(i - start) : 0;
    }
    return axes;
  }

  private boolean isOneDimensional(Call call) {
    Node shape = call.operand(0);
    return !call.name().endsWith("like")
        && !call.name().equals("eye")
        && shape != null
        && !shape.text().equals("shape")
        && (call.first().any(SCALAR | STEPS) || (vocabulary.of(shape.text()).traits() & COUNT) != 0)
        && (call.operand(1) == null || call.library() == Library.NUMPY);
  }
}
