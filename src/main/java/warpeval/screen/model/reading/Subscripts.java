package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.FEW;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.GRID;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.LAGGED;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LAYER;
import static warpeval.screen.model.Trait.LITERAL;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.NEIGHBOUR;
import static warpeval.screen.model.Trait.OFFSET;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.RAGGED;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SLICED;
import static warpeval.screen.model.Trait.STENCIL;
import static warpeval.screen.model.Trait.TRANSFORMED;
import static warpeval.screen.model.Trait.TREE;
import static warpeval.screen.model.Trait.WINDOWS;

import warpeval.screen.model.Act;
import warpeval.screen.model.Effort;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** What indexing does: new axes, gathers, windows and shifted reads. */
final class Subscripts {
  private final Frame frame;
  private final Expressions expressions;

  Subscripts(Frame frame, Expressions expressions) {
    this.frame = frame;
    this.expressions = expressions;
  }

  Value read(Node node) {
    Value base = expressions.value(node.child(0));
    Value place = place(node);
    long traits = base.traits() & (LASTING | INDEX | TREE | LAYER);
    boolean chained = node.child(0).is(Kind.SUBSCRIPT);
    if (!base.any(LITERAL)) {
      traits = (traits & ~OFFSET) | neighbourhood(base, place, chained);
    }
    frame.indexed(base);
    if (node.size() == 2 && Literals.same(node.child(0), node.child(1))) {
      frame.note(Act.PARENT_CHASE, node.line());
    }
    traits |= node.child(node.size() - 1).is(Kind.SLICE) ? base.traits() & FEW : 0;
    traits |= place.traits() & (ARRAY | SLICED | LAGGED | ROWWISE | RAGGED);
    if (place.any(GATHERED)) {
      traits |= GATHERED | (place.traits() & GRAPH);
      countGather(base, node.line());
      frame.see(Act.GATHER, node.line(), base.plus(place.traits() & (GRAPH | MASK)));
    } else if (place.any(MASK)) {
      traits |= RAGGED;
      countGather(base, node.line());
      frame.see(Act.GATHER, node.line(), base.plus(MASK | (place.traits() & GRAPH)));
    }
    if (place.any(BINNED)) {
      frame.see(Act.BUCKET, node.line(), place);
    }
    if ((place.any(LAGGED | SLICED | DIFFERENCE) || (chained && place.loops() != 0))
        && frame.shifts.completesStencil(node)) {
      traits |= STENCIL | (chained || node.size() > 2 ? GRID : 0);
    }
    return new Value(
        traits,
        base.loops() | place.loops(),
        base.sources() | place.sources(),
        place.newAxes(),
        (traits & ~base.traits() & (GATHERED | WINDOWS)) != 0 && !base.any(OUTER | PAIRED)
            ? node.line()
            : base.line(),
        // One of a list of functions stands for them all.
        base.any(LITERAL) ? base.reference() : null,
        base.origin());
  }

  private void countGather(Value base, int line) {
    if (base.any(ARRAY)) {
      frame.count(Effort.Step.ARRAY, line);
    }
  }

  /** Offsets on two axes read a window, or a stencil if they come from a few literals. */
  private static long neighbourhood(Value base, Value place, boolean chained) {
    if (!place.any(OFFSET)) {
      return 0;
    }
    if (!place.any(WINDOWS) && !(chained && base.any(OFFSET))) {
      return OFFSET;
    }
    boolean wide = place.any(SLICED) || Integer.bitCount(base.loops() | place.loops()) > 3;
    return wide ? WINDOWS : STENCIL | GRID;
  }

  /** The indexes as one value, whose traits say what kind of place they select. */
  Value place(Node node) {
    long traits = 0;
    int loops = 0;
    long sources = 0;
    int axes = 0;
    int sliding = 0;
    boolean fromEnd = false;
    for (int i = 1; i < node.size(); i++) {
      Node index = node.child(i);
      if (index.isName("...")) {
        fromEnd = true;
        traits |= ARRAY | ROWWISE;
      } else if (index.isName("None") || index.text().equals("newaxis")) {
        axes |= Value.axis(fromEnd ? i - node.size() : i - 1);
        traits |= ARRAY;
      } else if (!index.is(Kind.NUMBER) && !index.is(Kind.STRING)) {
        Value value = frame.address(() -> expressions.value(index));
        loops |= value.loops();
        sources |= value.sources();
        traits |= index.is(Kind.SLICE) ? slice(node, index) : item(index, value);
        sliding += slides(index, value) ? 1 : 0;
        axes |=
            node.size() > 2 && isUnitSlice(index)
                ? Value.axis(fromEnd ? i - node.size() : i - 1)
                : 0;
      }
    }
    if (loops != 0 && (node.size() > 2 || node.child(0).is(Kind.SUBSCRIPT))) {
      frame.count(Effort.Step.ELEMENT, node.line());
    }
    boolean column = node.size() > 2 && node.child(node.size() - 1).is(Kind.NUMBER);
    traits =
        (column ? traits : traits & ~ROWWISE)
            | (sliding > 1 ? WINDOWS : 0)
            | (sliding > 0 ? OFFSET : 0);
    return new Value(traits, loops, sources, axes, 0, null, null);
  }

  /** {@code :1} and {@code 2:3} keep an axis of length one, as {@code None} makes one. */
  private static boolean isUnitSlice(Node index) {
    if (!index.is(Kind.SLICE)) {
      return false;
    }
    int lower = index.child(0).is(Kind.EMPTY) ? 0 : Literals.integer(index.child(0), -1);
    return lower >= 0 && Literals.integer(index.child(1), -1) == lower + 1;
  }

  private static long slice(Node subscript, Node slice) {
    boolean bounded = !slice.child(0).is(Kind.EMPTY) || !slice.child(1).is(Kind.EMPTY);
    boolean byOffsets = slice.child(0).is(Kind.SUBSCRIPT) && slice.child(1).is(Kind.SUBSCRIPT);
    return (bounded ? SLICED : 0)
        | (byOffsets ? RAGGED : 0)
        | (subscript.size() > 2 ? ARRAY | ROWWISE : 0);
  }

  private static long item(Node index, Value value) {
    long traits = value.traits() & (BINNED | GRAPH);
    if (value.any(MASK)) {
      return traits | MASK;
    }
    if (value.any(SCALAR) || index.is(Kind.BINARY)) {
      boolean shifted = value.loops() != 0 && index.is(Kind.BINARY);
      return traits | (shifted ? (Shifts.looksBack(index) ? LAGGED : DIFFERENCE) : 0);
    }
    // An index that no loop counts out may well be an array of them.
    boolean many =
        value.any(INDEX | NEIGHBOUR | ARRAY) || (value.loops() == 0 && value.reference() == null);
    return many ? traits | GATHERED : traits;
  }

  /** {@code i:i + k} or {@code i + di}, where {@code i} moves by one. */
  private static boolean slides(Node index, Value value) {
    if (value.loops() == 0 || value.any(TRANSFORMED)) {
      return false;
    }
    return index.is(Kind.SLICE)
        ? !index.child(0).is(Kind.EMPTY)
            && (index.child(1).operator() == Token.PLUS || value.any(DIFFERENCE))
        : value.any(OFFSET);
  }
}
