package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.SCALAR;

import warpeval.screen.model.Act;
import warpeval.screen.model.Library;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** Reads a body once, in order, taking every branch. Closures are read where they are defined. */
final class StatementReader {
  private final Frame frame;
  private final Expressions expressions;
  private final Imports imports;
  private final boolean topLevel;

  /** The tests that must hold to get here from the start of the innermost loop. */
  private Value guard = Value.UNKNOWN;

  private int guardLine;
  private Value returned = Value.UNKNOWN;

  /** At the top level of a file, definitions are passed over: each gets a reader of its own. */
  StatementReader(Frame frame, Expressions expressions, Imports imports, boolean topLevel) {
    this.frame = frame;
    this.expressions = expressions;
    this.imports = imports;
    this.topLevel = topLevel;
  }

  /** Returns what the function returns. */
  Value function(Node definition) {
    decorators(definition.child(0));
    expressions.assignments.parameters(definition.child(1));
    Value outer = returned;
    returned = Value.UNKNOWN;
    read(definition.child(2));
    Value result = returned;
    returned = outer;
    return result;
  }

  void read(Node node) {
    switch (node.kind()) {
      case BLOCK -> {
        for (int i = 0; i < node.size(); i++) {
          read(node.child(i));
        }
      }
      case EMPTY, CHECK, STRING -> {}
      case IMPORT -> imports.bind(node, frame);
      case FUNCTION, CLASS -> definition(node);
      case AUGMENTED ->
          expressions.assignments.augment(node.child(0), node.operator(), node.child(1));
      case FOR, WHILE -> loop(node);
      case BRANCHES -> branches(node);
      case BREAK -> exit(guard, guardLine);
      case RETURN -> leave(node);
      default -> expressions.value(node);
    }
  }

  private void definition(Node node) {
    if (topLevel) {
      return;
    }
    if (node.is(Kind.CLASS)) {
      read(node.child(2));
    } else {
      frame.write(node.text(), function(node).derive(LASTING, 0), node.line());
    }
  }

  private void decorators(Node decorators) {
    for (int i = 0; i < decorators.size(); i++) {
      Node decorator = decorators.child(i);
      Node named = decorator.is(Kind.CALL) ? decorator.child(0) : decorator;
      Reference reference = expressions.value(named).reference();
      boolean ofNumba = reference != null && reference.library() == Library.NUMBA;
      // Projects wrap Numba's decorators, under names such as njit_cached or maybe_jit.
      boolean wrapped =
          (reference == null || reference.library() == Library.OTHER)
              && named.text().contains("jit");
      if (ofNumba || wrapped) {
        frame.note(Act.JIT, decorator.line());
      }
      if (reference == null) {
        continue;
      }
      frame.function.libraries().add(reference.library());
      if (reference.library() == Library.WARP) {
        frame.note(Act.WARP_KERNEL, decorator.line());
      } else if (reference.name().endsWith("cuda.jit") || reference.name().equals("triton.jit")) {
        frame.note(Act.CUDA_KERNEL, decorator.line());
      }
    }
  }

  private void loop(Node node) {
    Loop outer = frame.loop();
    Value outerGuard = guard;
    guard = Value.UNKNOWN;
    if (node.is(Kind.FOR)) {
      expressions.iteration.open(node.child(0), node.child(1));
      Loop opened = frame.loop();
      // A break from a tiny loop is no exit of the loop around it.
      guard = opened == outer ? Value.CONSTANT : guard;
      read(node.child(2));
    } else {
      whileLoop(node);
    }
    expressions.iteration.closeTo(outer);
    guard = outerGuard;
    read(node.child(node.size() - 1));
  }

  private void whileLoop(Node node) {
    Node test = node.child(0);
    Loop loop = frame.enterLoop(node.line(), Loop.Form.WHILE, 0);
    boolean counts = test.operator() == Token.ORDERING && test.child(0).is(Kind.NAME);
    if (counts && frame.read(test.child(0).text(), 0).any(SCALAR)) {
      frame.accumulate(
          test.child(0).text(), Value.of(SCALAR).withLoops(loop.bit), Value.UNKNOWN, node.line());
    }
    if (test.operator() == Token.EQUALITY && (isOwnParent(test, 0) || isOwnParent(test, 1))) {
      frame.note(Act.PARENT_CHASE, node.line());
    }
    read(node.child(1));
    // Read last, the test sees what a pass leaves behind.
    Value outcome = expressions.value(test);
    if (test.operator() == Token.ORDERING && !outcome.any(REDUCED)) {
      frame.mustBeScalar(outcome);
    }
    exit(outcome, node.line());
  }

  /** Matches {@code parent[x]} on one side of a comparison with {@code x}. */
  private static boolean isOwnParent(Node test, int side) {
    Node lookup = test.child(side);
    return lookup.is(Kind.SUBSCRIPT)
        && lookup.size() == 2
        && lookup.child(1).is(Kind.NAME)
        && Literals.same(lookup.child(1), test.child(1 - side));
  }

  private void branches(Node node) {
    Value outerGuard = guard;
    int outerLine = guardLine;
    for (int i = 0; i + 1 < node.size(); i += 2) {
      if (!node.child(i).is(Kind.EMPTY)) {
        Value test = expressions.value(node.child(i));
        if (node.child(i).operator() == Token.ORDERING && !test.any(REDUCED)) {
          frame.mustBeScalar(test);
        }
        guard = outerGuard.any(CONSTANT) ? outerGuard : guard.join(test.minus(CONSTANT));
        guardLine = node.child(i).line();
        if (test.any(DISTANCE) && test.any(OVERLAP)) {
          frame.see(Act.SELECT, node.child(i).line(), test);
        }
      }
      int outer = frame.enterBranch();
      read(node.child(i + 1));
      frame.leaveBranch(outer);
    }
    guard = outerGuard;
    guardLine = outerLine;
  }

  private void leave(Node node) {
    Value value = expressions.value(node.child(0));
    returned = returned.join(value);
    frame.function.returned |= value.traits() & LASTING;
    if (value.origin() != null) {
      frame.function.returnsResultOf(value.origin());
    }
    exit(guard, guardLine);
  }

  /** Records an exit whose test depends on something that the loop changes. */
  private void exit(Value test, int line) {
    Loop loop = frame.loop();
    if (loop != null && (test.sources() & loop.written) != 0) {
      frame.record(Act.EXIT, line, test, loop);
      if (test.origin() != null) {
        test.origin().usedFor(Act.EXIT);
      }
    }
  }
}
