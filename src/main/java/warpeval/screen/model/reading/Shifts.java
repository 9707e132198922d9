package warpeval.screen.model.reading;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import warpeval.screen.model.Literals;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** Notices when one array is read at several small offsets, both ahead and behind. */
final class Shifts {
  private static final int MAX_OFFSET = 4;
  private static final int NOT_AN_OFFSET = Integer.MIN_VALUE;
  private static final int STENCIL_POINTS = 3;

  private static final class Reads {
    final Set<Integer> offsets = new HashSet<>();
    boolean ahead;
    boolean behind;
  }

  private final Map<String, Reads> arrays = new HashMap<>();

  /** Whether, with this subscript, its array has been read as a stencil. */
  boolean completesStencil(Node subscript) {
    int signature = 0;
    int shiftable = 0;
    boolean ahead = false;
    boolean behind = false;
    boolean sliced = false;
    Node base = subscript;
    for (; base.is(Kind.SUBSCRIPT); base = base.child(0)) {
      for (int i = 1; i < base.size(); i++) {
        Node index = base.child(i);
        boolean slice = index.is(Kind.SLICE);
        int lower = slice ? literal(index.child(0)) : offset(index);
        int upper = slice ? literal(index.child(1)) : 0;
        boolean strided = slice && !index.child(2).is(Kind.EMPTY);
        if (strided
            || lower == NOT_AN_OFFSET
            || upper == NOT_AN_OFFSET
            || upper > 0
            || (slice && lower < 0)) {
          return false;
        }
        signature = signature * 97 + lower * 9 + upper + 1;
        ahead |= lower > 0;
        behind |= lower < 0 || upper < 0;
        sliced |= slice && (lower != 0 || upper != 0);
        shiftable += slice || index.is(Kind.NUMBER) ? 0 : 1;
      }
    }
    // a[i - 1], a[i], a[i + 1] is as often a walk along a list as a stencil.
    return (ahead || behind) && (sliced || shiftable > 1) && add(base, signature, ahead, behind);
  }

  /** The same for a roll, which shifts the whole array. */
  boolean completesStencil(Node array, int roll) {
    return add(array, roll, true, true);
  }

  private boolean add(Node array, int signature, boolean ahead, boolean behind) {
    Reads reads = arrays.computeIfAbsent(array.text(), name -> new Reads());
    reads.offsets.add(signature);
    reads.ahead |= ahead;
    reads.behind |= behind;
    return reads.ahead && reads.behind && reads.offsets.size() >= STENCIL_POINTS;
  }

  /** The constant in {@code i + 1} or {@code (i - 1) % n}; zero for a bare name. */
  static int offset(Node index) {
    if (index.is(Kind.NAME) || index.is(Kind.NUMBER)) {
      return 0;
    }
    if (index.operator() == Token.PERCENT) {
      return offset(index.child(0));
    }
    boolean shifted = index.operator() == Token.PLUS || index.operator() == Token.MINUS;
    if (!shifted || !index.is(Kind.BINARY) || !index.child(0).is(Kind.NAME)) {
      return NOT_AN_OFFSET;
    }
    int amount = literal(index.child(1));
    return index.operator() == Token.MINUS && amount != NOT_AN_OFFSET ? -amount : amount;
  }

  static boolean looksBack(Node index) {
    int offset = offset(index);
    return offset < 0 && offset != NOT_AN_OFFSET;
  }

  private static int literal(Node bound) {
    int value = bound.is(Kind.EMPTY) ? 0 : Literals.integer(bound, NOT_AN_OFFSET);
    return value < -MAX_OFFSET || value > MAX_OFFSET ? NOT_AN_OFFSET : value;
  }
}
