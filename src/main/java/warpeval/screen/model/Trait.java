package warpeval.screen.model;

/** What is known of a value, as bits: a million lines make tens of millions of values. */
public final class Trait {
  // Subjects: suggested by names, and passed on to whatever is computed from the value.
  public static final long SPATIAL = 1L;
  public static final long FEATURE = 1L << 1;
  public static final long FACE = 1L << 2;
  public static final long RAY = 1L << 3;
  public static final long BOX = 1L << 4;
  public static final long GRAPH = 1L << 5;
  public static final long IMAGE = 1L << 6;
  public static final long SUBJECTS = SPATIAL | FEATURE | FACE | RAY | BOX | GRAPH | IMAGE;

  // Roles: suggested by a name, and true of that name alone.
  public static final long RADIUS = 1L << 7;
  public static final long MESH = 1L << 8;
  public static final long INDEX = 1L << 9;
  public static final long TREE = 1L << 10;
  public static final long FEW = 1L << 11;
  public static final long CAPACITY = 1L << 12;
  public static final long WINDOW = 1L << 13;
  public static final long LABEL = 1L << 14;
  public static final long MEASURE = 1L << 15;
  public static final long NEIGHBOUR = 1L << 16;
  public static final long CONVERGENCE = 1L << 17;
  public static final long STEPS = 1L << 18;
  public static final long CUDA = 1L << 19;

  public static final long CELL = 1L << 20;

  public static final long COUNT = 1L << 63;

  // Origins: how the value was computed. They survive element-wise arithmetic.
  public static final long OVERLAP = 1L << 21;
  public static final long ARRAY = 1L << 22;
  public static final long DIFFERENCE = 1L << 23;
  public static final long DISTANCE = 1L << 24;

  /** Has an axis for each of two operands. */
  public static final long OUTER = 1L << 25;

  /** One operand got a new axis; whether the other fills it cannot be seen. */
  public static final long BROADCAST = 1L << 26;

  /** Combines the items of two different loops. */
  public static final long PAIRED = 1L << 27;

  /** Combines the item of a loop with something that is the same on each pass. */
  public static final long ONE_SIDED = 1L << 28;

  /** One result for each row of an array. */
  public static final long ROWWISE = 1L << 29;

  public static final long GATHERED = 1L << 30;

  /** Computed from what was gathered. */
  public static final long PER_EDGE = 1L << 31;

  public static final long WINDOWS = 1L << 32;
  public static final long CONVOLVED = 1L << 33;
  public static final long STENCIL = 1L << 34;
  public static final long LAGGED = 1L << 35;
  public static final long PRODUCT = 1L << 36;
  public static final long SQUARED_NORM = 1L << 37;
  public static final long NONLINEAR = 1L << 38;
  public static final long REDUCED = 1L << 39;
  public static final long EQUALITY = 1L << 40;
  public static final long SCALED = 1L << 41;
  public static final long BINNED = 1L << 42;

  /** Has a value for each cell of a grid with several axes. */
  public static final long GRID = 1L << 43;

  public static final long MAPPED = 1L << 44;
  public static final long CROSSED = 1L << 45;
  public static final long DOUBLED = 1L << 46;
  public static final long RANDOM = 1L << 47;
  public static final long DEVICE_ARRAY = 1L << 48;

  /** No longer a plain sum or difference of its operands. */
  public static final long TRANSFORMED = 1L << 49;

  /** A part of an array whose length depends on the data. */
  public static final long RAGGED = 1L << 50;

  /** An offset to a neighbouring index, or an index that one was added to. */
  public static final long OFFSET = 1L << 51;

  public static final long ORIGINS = (OFFSET << 1) - OVERLAP;

  // Forms: true of this very value, and lost by the next operation.
  public static final long CONSTANT = 1L << 52;
  public static final long SCALAR = 1L << 53;
  public static final long SQUARE = 1L << 54;
  public static final long MASK = 1L << 55;
  public static final long FLAG = 1L << 56;
  public static final long SLICED = 1L << 57;
  public static final long LAYER = 1L << 58;
  public static final long LITERAL = 1L << 59;
  public static final long VECTOR = 1L << 60;
  public static final long TWO = 1L << 61;

  /** Text or a Python container, which operators join or repeat. */
  public static final long INERT = 1L << 62;

  /** What arithmetic passes on. */
  public static final long LASTING = SUBJECTS | ORIGINS;

  private Trait() {}
}
