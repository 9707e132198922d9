package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.FLAG;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.INERT;
import static warpeval.screen.model.Trait.LABEL;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LITERAL;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SQUARE;
import static warpeval.screen.model.Trait.SUBJECTS;

import warpeval.screen.model.Act;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** Binds values to targets, telling a running total from state that feeds the next step. */
final class Assignments {
  private final Frame frame;
  private final Expressions expressions;

  Assignments(Frame frame, Expressions expressions) {
    this.frame = frame;
    this.expressions = expressions;
  }

  void parameters(Node parameters) {
    for (int i = 0; i < parameters.size(); i++) {
      Node parameter = parameters.child(i);
      frame.function.takesData = true;
      long suggested = expressions.suggestion(parameter.text());
      long traits = declared(parameter.child(0));
      if (parameter.child(1).is(Kind.NUMBER)) {
        traits |= SCALAR;
      }
      frame.write(parameter.text(), Value.of(traits | (suggested & SUBJECTS)), parameter.line());
    }
  }

  private static long declared(Node annotation) {
    return switch (annotation.text()) {
      case "Tensor", "ndarray", "NDArray", "Array" -> ARRAY;
      case "int", "float", "bool" -> SCALAR;
      case "str" -> SCALAR | INERT;
      default -> 0;
    };
  }

  Value assign(Node node) {
    Node source = node.child(0);
    Node first = node.child(1);
    if (node.size() == 2 && source.is(Kind.BINARY) && Literals.same(first, source.child(0))) {
      return augment(first, source.operator(), source.child(1));
    }
    if (isParentChase(first, source)) {
      frame.note(Act.PARENT_CHASE, node.line());
    }
    if (first.is(Kind.SEQUENCE) && source.is(Kind.SEQUENCE) && first.size() == source.size()) {
      Value[] values = new Value[source.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = expressions.value(source.child(i));
      }
      for (int i = 0; i < values.length; i++) {
        bind(first.child(i), values[i]);
      }
      return Value.UNKNOWN;
    }
    Value value = expressions.value(source);
    String name = Expressions.variableOf(first);
    if (name != null && isRunningExtremum(first, source)) {
      frame.see(Act.SELECT, node.line(), value);
      frame.accumulate(name, value.minus(PAIRED | ONE_SIDED), Value.UNKNOWN, node.line());
      return value;
    }
    for (int i = 1; i < node.size(); i++) {
      bind(node.child(i), value);
    }
    return value;
  }

  Value augment(Node target, Token operator, Node source) {
    int line = target.line();
    Value term = expressions.value(source);
    Value before = expressions.value(target);
    Value total = expressions.arithmetic.apply(operator, before, term, line);
    boolean adds = operator == Token.PLUS || operator == Token.MINUS;
    if (adds && frame.loop() != null && !term.any(CONSTANT | LITERAL)) {
      frame.see(Act.ACCUMULATE, line, term);
      if (term.all(SQUARE | DIFFERENCE)) {
        total = expressions.arithmetic.distance(term, 0, line);
      }
    }
    String name = Expressions.variableOf(target);
    if (name == null) {
      store(target, term, adds);
    } else {
      frame.accumulate(name, total, term, line);
    }
    return total;
  }

  void bind(Node target, Value value) {
    String name = Expressions.variableOf(target);
    if (name != null) {
      expressions.suggestion(target.text());
      frame.write(name, value, target.line());
    } else if (target.is(Kind.SEQUENCE) || target.is(Kind.UNARY)) {
      Value part = value.derive(LASTING | INDEX | SCALAR, 0);
      for (int i = 0; i < target.size(); i++) {
        // A guarded import gives the module first, then whether it was found.
        bind(target.child(i), i == 0 && value.reference() != null ? value : part);
      }
    } else if (target.is(Kind.SUBSCRIPT) || target.is(Kind.ATTRIBUTE)) {
      store(target, value, false);
    }
  }

  /** Writes into part of an object. */
  private void store(Node target, Value value, boolean adds) {
    Value place = Value.UNKNOWN;
    Node holder = target;
    String name = null;
    while (name == null && (holder.is(Kind.SUBSCRIPT) || holder.is(Kind.ATTRIBUTE))) {
      if (holder.is(Kind.SUBSCRIPT)) {
        place = place.join(expressions.subscripts.place(holder));
      }
      holder = holder.child(0);
      name = Expressions.variableOf(holder);
    }
    if (name == null) {
      return;
    }
    int line = target.line();
    long suggested = expressions.suggestion(holder.text());
    Value whole = frame.read(name, suggested);
    place = place.withLoops(place.loops() | whole.loops());
    if (place.any(BINNED)) {
      frame.see(Act.BUCKET, line, place);
    }
    if (place.any(GATHERED) && place.any(GRAPH) && adds) {
      frame.see(Act.SCATTER, line, value);
    } else if (value.any(FLAG)
        && place.loops() == 0
        && target.is(Kind.SUBSCRIPT)
        && place.sources() != 0) {
      frame.see(Act.MARK, line, whole.join(place));
    }
    if (place.loops() != 0) {
      frame.record(Act.COLLECT, line, value.plus(whole.traits() & LABEL), frame.loop());
    }
    frame.update(name, place, value, line);
  }

  /** {@code best = min(best, x)} is a reduction, like a sum. */
  private static boolean isRunningExtremum(Node target, Node source) {
    if (!source.is(Kind.CALL) || source.size() != 3) {
      return false;
    }
    String callee = source.child(0).text();
    return (callee.startsWith("min") || callee.startsWith("max"))
        && (Literals.same(target, source.child(1)) || Literals.same(target, source.child(2)));
  }

  /** {@code p[x] = p[p[x]]} and {@code p[x] = find(p[x])} shorten a path to a root. */
  private boolean isParentChase(Node target, Node source) {
    if (!target.is(Kind.SUBSCRIPT) || source.size() < 2) {
      return false;
    }
    boolean halves = source.is(Kind.SUBSCRIPT) && Literals.same(source.child(0), target.child(0));
    boolean recurses =
        source.is(Kind.CALL)
            && (expressions.suggestion(target.child(0).text()) & LABEL) != 0
            && (source.child(0).text().contains("find")
                || frame.function.symbol().endsWith(source.child(0).text()));
    return (halves || recurses) && Literals.same(source.child(source.size() - 1), target);
  }
}
