package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.FEW;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.INERT;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LAYER;
import static warpeval.screen.model.Trait.LITERAL;
import static warpeval.screen.model.Trait.NEIGHBOUR;
import static warpeval.screen.model.Trait.OFFSET;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SQUARE;
import static warpeval.screen.model.Trait.STEPS;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TRANSFORMED;

import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;

/** Opens {@code for} loops and comprehensions: how long they run, and what their items are. */
final class Iteration {
  /** A literal count up to this is a loop over axes, corners or the like. */
  private static final int TINY = 8;

  /** A product reads its operand once for each target, so the work multiplies with each level. */
  private static final int MAX_NESTED_PRODUCTS = 2;

  private final Frame frame;
  private final Expressions expressions;
  private int openProducts;

  Iteration(Frame frame, Expressions expressions) {
    this.frame = frame;
    this.expressions = expressions;
  }

  Value comprehension(Node node) {
    Loop outer = frame.loop();
    for (int i = 1; i < node.size(); i++) {
      Node clause = node.child(i);
      open(clause.child(0), clause.child(1));
      for (int condition = 2; condition < clause.size(); condition++) {
        expressions.value(clause.child(condition));
      }
    }
    Value element = expressions.value(node.child(0));
    int closed = 0;
    for (Loop open = frame.loop(); open != null && open != outer; open = open.parent()) {
      closed |= open.bit;
    }
    if (closed != 0) {
      frame.see(Act.COLLECT, node.line(), element);
    }
    closeTo(outer);
    return element.derive(LASTING | SQUARE, INERT).withLoops(element.loops() & ~closed);
  }

  /** Closes the loops that were opened inside this one. */
  void closeTo(@Nullable Loop outer) {
    for (Loop open = frame.loop(); open != null && open != outer; open = frame.loop()) {
      frame.leaveLoop(open);
    }
  }

  /** Opens no loop for a few items, and one for each factor of a product. */
  void open(Node target, Node iterable) {
    String callee = iterable.is(Kind.CALL) && iterable.size() > 1 ? iterable.child(0).text() : "";
    boolean unpacks = target.is(Kind.SEQUENCE) && target.size() > 1;
    switch (callee) {
      case "tqdm", "reversed", "list" -> open(target, iterable.child(1));
      case "range", "xrange", "prange", "trange", "arange" -> count(target, iterable);
      case "enumerate" -> {
        Loop outer = frame.loop();
        open(unpacks ? target.child(1) : target, iterable.child(1));
        Loop opened = frame.loop();
        if (unpacks) {
          bindIndex(target.child(0), 0, opened == null || opened == outer ? 0 : opened.bit);
        }
      }
      case "combinations", "permutations", "product", "ndindex" -> product(target, iterable);
      default -> {
        if (callee.equals("zip") && unpacks && target.size() < iterable.size()) {
          zip(target, iterable);
        } else {
          Value items = expressions.value(iterable);
          bindItem(target, items, enter(iterable, items));
        }
      }
    }
  }

  private void product(Node target, Node call) {
    boolean unpacks = target.is(Kind.SEQUENCE) && target.size() > 1;
    if (unpacks && openProducts >= MAX_NESTED_PRODUCTS) {
      frame.function.markIncomplete();
      return;
    }
    openProducts++;
    for (int i = 0; i < (unpacks ? Math.min(target.size(), TINY) : 1); i++) {
      boolean ownFactor = call.child(0).text().equals("product") && i + 1 < call.size();
      Node factor = call.child(ownFactor ? i + 1 : 1);
      open(unpacks ? target.child(i) : target, factor.is(Kind.KEYWORD) ? call.child(1) : factor);
    }
    openProducts--;
  }

  private void count(Node target, Node range) {
    Value bounds = Value.UNKNOWN;
    for (int i = 1; i < range.size(); i++) {
      Node bound = range.child(i);
      bounds = bounds.join(frame.address(() -> expressions.value(bound)));
    }
    Node stop = range.child(Math.min(2, range.size() - 1));
    boolean tiny =
        Literals.integer(stop, TINY + 1) <= TINY
            || (roles(stop) & FEW) != 0
            || (stop.is(Kind.NAME) && bounds.any(FEW));
    long subject = bounds.traits() | roles(stop) | SCALAR;
    Loop.Form form = (subject & STEPS) != 0 ? Loop.Form.REPEAT : Loop.Form.EACH;
    frame.function.tinyLoops |= tiny;
    long traits =
        (range.size() > 3 ? TRANSFORMED : 0)
            | (range.size() > 2 && range.child(1).is(Kind.UNARY) ? OFFSET : 0);
    bindIndex(
        target,
        traits,
        tiny || !frame.hasRoomForLoop() ? 0 : frame.enterLoop(range.line(), form, subject).bit);
  }

  /**
   * What the name of a bound suggests, through {@code len(x)}, {@code x.shape[0]} and {@code n -
   * 1}.
   */
  private long roles(Node bound) {
    return switch (bound.kind()) {
      case NAME -> expressions.suggestion(bound.text());
      case ATTRIBUTE ->
          bound.text().equals("ndim") || bound.text().equals("shape")
              ? FEW
              : expressions.suggestion(bound.text());
      case CALL -> bound.child(0).isName("len") && bound.size() == 2 ? roles(bound.child(1)) : 0;
      case SUBSCRIPT -> bound.child(0).is(Kind.ATTRIBUTE) ? roles(bound.child(0).child(0)) : 0;
      case BINARY -> roles(bound.child(0));
      default -> 0;
    };
  }

  private void zip(Node target, Node zip) {
    Value[] columns = new Value[target.size()];
    Value all = Value.UNKNOWN;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = expressions.value(zip.child(i + 1));
      all = all.join(columns[i]);
    }
    // Zipping the items of two loops walks the coordinates of two points.
    boolean coordinates = Arithmetic.pairing(columns[0], columns[1]) == PAIRED;
    int bit = coordinates ? 0 : enter(zip, all);
    for (int i = 0; i < columns.length; i++) {
      bindItem(target.child(i), columns[i], bit);
    }
  }

  private int enter(Node iterable, Value items) {
    if (items.any(LITERAL | FEW | CONSTANT | LAYER) || !frame.hasRoomForLoop()) {
      frame.function.tinyLoops = true;
      return 0;
    }
    Loop loop = frame.enterLoop(iterable.line(), Loop.Form.EACH, items.traits() & ~SCALAR);
    loop.iterated = items.sources();
    return loop.bit;
  }

  private void bindItem(Node target, Value items, int bit) {
    long kept = items.any(INDEX | NEIGHBOUR) ? SUBJECTS | OFFSET : LASTING & ~GATHERED;
    long form =
        items.any(INDEX | NEIGHBOUR | GRAPH) || (bit == 0 && !items.any(ARRAY | LAYER))
            ? SCALAR
            : items.traits() & LAYER;
    expressions.assignments.bind(target, items.derive(kept, form).withLoops(items.loops() | bit));
  }

  private void bindIndex(Node target, long traits, int bit) {
    expressions.assignments.bind(target, Value.of(SCALAR | traits).withLoops(bit));
  }
}
