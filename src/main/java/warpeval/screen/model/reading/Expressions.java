package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.CROSSED;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.FEW;
import static warpeval.screen.model.Trait.FLAG;
import static warpeval.screen.model.Trait.GRID;
import static warpeval.screen.model.Trait.INERT;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LITERAL;
import static warpeval.screen.model.Trait.OFFSET;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.TWO;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.Effort;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** Works out the model's value of an expression, recording what it does on the way. */
final class Expressions {
  private static final Value BOOLEAN = Value.of(CONSTANT | SCALAR | FLAG);
  private static final Value TEXT = Value.CONSTANT.plus(INERT);
  private static final Value NUMBER_TWO = Value.CONSTANT.plus(TWO);

  final Arithmetic arithmetic;
  final Subscripts subscripts;
  final Assignments assignments;
  final Iteration iteration;
  private final Frame frame;
  private final Vocabulary vocabulary;
  private final Calls calls;

  Expressions(Frame frame, Vocabulary vocabulary, String owner, Map<String, String> handedOn) {
    this.frame = frame;
    this.vocabulary = vocabulary;
    this.arithmetic = new Arithmetic(frame);
    this.subscripts = new Subscripts(frame, this);
    this.assignments = new Assignments(frame, this);
    this.iteration = new Iteration(frame, this);
    this.calls = new Calls(frame, this, vocabulary, owner, handedOn);
  }

  Value value(Node node) {
    return switch (node.kind()) {
      case NAME -> name(node.text());
      case NUMBER -> Literals.integer(node, 0) == 2 ? NUMBER_TWO : Value.CONSTANT;
      case STRING -> TEXT;
      case EMPTY -> Value.CONSTANT;
      case ATTRIBUTE -> attribute(node, value(node.child(0)));
      case SUBSCRIPT -> subscripts.read(node);
      case CALL -> calls.value(node);
      case BINARY -> binary(node);
      case KEYWORD, UNARY -> value(node.child(0));
      case CONDITIONAL -> {
        value(node.child(1));
        yield value(node.child(0)).join(value(node.child(2)));
      }
      case LAMBDA -> {
        assignments.parameters(node.child(0));
        yield value(node.child(1)).derive(LASTING, 0);
      }
      case COMPREHENSION -> iteration.comprehension(node);
      case ASSIGN -> assignments.assign(node);
      case YIELD -> {
        frame.see(Act.COLLECT, node.line(), value(node.child(0)));
        yield Value.UNKNOWN;
      }
      default -> sequence(node);
    };
  }

  /** The subjects and roles that a name suggests, which the function is then known to mention. */
  long suggestion(String name) {
    long traits = vocabulary.of(name).traits();
    frame.function.words |= traits;
    return traits;
  }

  /** The name under which the frame keeps a variable or an attribute of {@code self}, if any. */
  static @Nullable String variableOf(Node node) {
    if (node.is(Kind.ATTRIBUTE) && node.child(0).isName("self")) {
      return ".".concat(node.text());
    }
    return node.is(Kind.NAME) ? node.text() : null;
  }

  private Value name(String name) {
    switch (name) {
      case "True", "False" -> {
        return BOOLEAN;
      }
      case "None", "..." -> {
        return Value.CONSTANT;
      }
      case "self" -> {
        return Value.UNKNOWN;
      }
      default -> {
        Value value = frame.read(name, suggestion(name));
        Reference module = value.reference() == null ? Reference.toArrayModule(name) : null;
        return module == null ? value : Value.of(module);
      }
    }
  }

  Value attribute(Node node, Value object) {
    String name = node.text();
    if (object.reference() != null) {
      Value member = Value.of(object.reference().member(name));
      return switch (name) {
        case "pi", "inf", "nan", "e" -> Value.CONSTANT;
        case "mgrid", "ogrid" -> Value.of(ARRAY | GRID);
        case "r_", "c_" -> Value.of(ARRAY);
        default -> member;
      };
    }
    Reference module = Reference.toArrayModule(name);
    if (module != null && node.child(0).isName("self")) {
      return Value.of(module);
    }
    long suggested = suggestion(name);
    if (node.child(0).isName("self")) {
      return frame.read(".".concat(name), suggested);
    }
    return switch (name) {
      case "T", "mT" -> object.derive(LASTING, ARRAY).withAxes(transposed(object.newAxes()));
      case "shape", "ndim" -> Value.of(SCALAR | FEW);
      case "size", "dtype", "device" -> Value.of(SCALAR | suggested);
      case "x", "y", "z" -> object.derive(LASTING, 0);
      default -> object.derive(LASTING, suggested);
    };
  }

  private static int transposed(int axes) {
    return axes == Value.axis(0) ? Value.axis(1) : axes == Value.axis(1) ? Value.axis(0) : 0;
  }

  private Value binary(Node node) {
    Value left = value(node.child(0));
    if (node.operator() == Token.STAR && (isFraction(node.child(0)) || isFraction(node.child(1)))) {
      frame.note(Act.ARITHMETIC, node.line());
    }
    if (node.operator() == Token.STAR && isRepeated(node)) {
      frame.note(Act.ARITHMETIC, node.line());
      frame.count(left.any(ARRAY) ? Effort.Step.ARRAY : Effort.Step.PRODUCT, node.line());
      return arithmetic.square(left);
    }
    if (node.operator() == Token.AT && isRepeated(node) && left.any(DIFFERENCE)) {
      return arithmetic.distance(left, 0, node.line());
    }
    if (node.operator() == Token.ORDERING
        && Literals.integer(node.child(1), 1) == 0
        && !left.any(OVERLAP | CROSSED)) {
      // To ask whether a distance is above zero only guards a division.
      left = left.minus(DISTANCE);
    }
    return arithmetic.apply(node.operator(), left, value(node.child(1)), node.line());
  }

  private static boolean isFraction(Node node) {
    return node.is(Kind.NUMBER) && Literals.integer(node, -1) < 0;
  }

  private static boolean isRepeated(Node binary) {
    return Literals.same(binary.child(0), binary.child(1));
  }

  /** Such as {@code (-1, 0, 1)} or {@code (0, -1)}. */
  private static boolean isUnitStep(Node literal) {
    boolean backward = false;
    for (int i = 0; i < literal.size(); i++) {
      int step = Literals.integer(literal.child(i), 2);
      if (Math.abs(step) > 1) {
        return false;
      }
      backward |= step < 0;
    }
    return backward;
  }

  private Value sequence(Node node) {
    Value all = Value.UNKNOWN;

    for (int i = 0; i < node.size(); i++) {
      all = all.join(value(node.child(i)));
    }
    // A list of one is how a work list starts.
    boolean literal = node.size() > 1 && node.is(Kind.SEQUENCE);
    boolean functions =
        literal
            && all.reference() != null
            && all.reference().library().hasArrays()
            && all.sources() == 0;
    return functions
        ? all.plus(LITERAL)
        : all.derive(
            LASTING, INERT | (literal ? LITERAL : 0) | (literal && isUnitStep(node) ? OFFSET : 0));
  }
}
