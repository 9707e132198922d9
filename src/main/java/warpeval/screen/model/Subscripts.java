package warpeval.screen.model;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.DIFFERENCE;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.LAGGED;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LAYER;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.NEIGHBOUR;
import static warpeval.screen.model.Trait.ROWWISE;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SCALED;
import static warpeval.screen.model.Trait.SLICED;
import static warpeval.screen.model.Trait.STENCIL;
import static warpeval.screen.model.Trait.TREE;
import static warpeval.screen.model.Trait.WINDOWS;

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
    traits |= place.traits() & (ARRAY | SLICED | LAGGED | WINDOWS | ROWWISE);
    if (place.any(GATHERED)) {
      traits |= GATHERED | (place.traits() & GRAPH);
      frame.see(Act.GATHER, node.line(), base.plus(place.traits() & (GRAPH | MASK)));
    } else if (place.any(MASK)) {
      frame.see(Act.GATHER, node.line(), base.plus(MASK));
    }
    if (place.any(BINNED)) {
      frame.see(Act.BUCKET, node.line(), place);
    }
    if (place.any(LAGGED | SLICED | DIFFERENCE) && frame.shifts.completesStencil(node)) {
      traits |= STENCIL;
    }
    return new Value(
        traits,
        base.loops() | place.loops(),
        base.sources() | place.sources(),
        place.newAxes(),
        base.line() == 0 && place.any(GATHERED | WINDOWS) ? node.line() : base.line(),
        null,
        base.origin());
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
        Value value = expressions.value(index);
        loops |= value.loops();
        sources |= value.sources();
        traits |= index.is(Kind.SLICE) ? slice(node, index) : item(index, value);
        sliding += slides(index, value) ? 1 : 0;
      }
    }
    boolean column = node.size() > 2 && node.child(node.size() - 1).is(Kind.NUMBER);
    traits = (column ? traits : traits & ~ROWWISE) | (sliding > 1 ? WINDOWS : 0);
    return new Value(traits, loops, sources, axes, 0, null, null);
  }

  private static long slice(Node subscript, Node slice) {
    boolean bounded = !slice.child(0).is(Kind.EMPTY) || !slice.child(1).is(Kind.EMPTY);
    return (bounded ? SLICED : 0) | (subscript.size() > 2 ? ARRAY | ROWWISE : 0);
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
    return value.any(INDEX | NEIGHBOUR) || value.all(ARRAY | GRAPH) ? traits | GATHERED : traits;
  }

  /** {@code i:i + k} with a unit stride, or {@code i + di} with an offset from a second loop. */
  private static boolean slides(Node index, Value value) {
    if (value.loops() == 0) {
      return false;
    }
    if (index.is(Kind.SLICE)) {
      return !value.any(SCALED)
          && index.child(1).operator() == Token.PLUS
          && isUnit(index.child(0));
    }
    return index.is(Kind.BINARY) && Integer.bitCount(value.loops()) > 1 && isUnit(index);
  }

  private static boolean isUnit(Node index) {
    if (index.is(Kind.BINARY)) {
      boolean additive = index.operator() == Token.PLUS || index.operator() == Token.MINUS;
      return additive && isUnit(index.child(0)) && isUnit(index.child(1));
    }
    return index.is(Kind.NAME) || index.is(Kind.NUMBER);
  }
}
