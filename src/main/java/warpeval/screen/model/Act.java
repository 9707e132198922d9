package warpeval.screen.model;

/** Something that a function was seen to do. */
public enum Act {
  /** Any call into an array library. */
  ARRAY_WORK,
  /** Multiplication, division, a power or a mathematical function. */
  ARITHMETIC,

  /** A library call that the model has no meaning for. */
  OPAQUE,
  /** A matrix product, FFT, factorization or standard layer. */
  DENSE,
  /** A convolution or another neighbourhood filter. */
  FILTER,
  /** A neighbourhood maximum or minimum. */
  DILATE,
  DIFFERENCING,
  RESAMPLE,
  STENCIL,
  MEASURE,
  /** A threshold, a minimum or a top-k. */
  SELECT,
  /** The places where a mask is true. */
  FIND,
  /** Places many values in a table or in bins. */
  SEARCH,
  SORT,
  REDUCE,
  GATHER,
  SCATTER,
  ACCUMULATE,
  /** A result is appended, yielded or stored under the item of a loop. */
  COLLECT,
  /** Many elements of a mask are set at once. */
  MARK,
  /** A new value is computed from the one that the pass before left. */
  CARRY,
  /** A loop ends on a test. */
  EXIT,
  HOST_READ,
  INDEX_QUERY,
  MESH_QUERY,
  NEIGHBOUR_LOOKUP,
  BUCKET,
  LABELLING,
  PARENT_CHASE,
  POP,
  HEAP,
  SOLVE,
  TRAIN,
  FILE_ACCESS,
  /** Is compiled for the CPU, by a decorator. */
  JIT,
  CUDA_KERNEL,
  WARP_KERNEL;

  @SuppressWarnings("EnumOrdinal") // An EnumSet for each loop and function costs too much.
  public final long bit = 1L << ordinal();
}
