package warpeval.screen.model;

/** How many operations of each sort are written in a function or in one of its loops. */
public final class Effort {
  /** What one operation works on, as far as the code shows. */
  public enum Step {
    /** Goes over a whole array, element by element or to reduce, sort or search it. */
    ARRAY,
    /** A product, quotient, power or mathematical function of what may be numbers or arrays. */
    PRODUCT,
    /** The same of single numbers. */
    NUMBER,
    /** A sum, a difference, a comparison or a shuffle of bits, which text and sets have too. */
    SUM,
    /** Reads or writes one element of an array of several axes, at the index of a loop. */
    ELEMENT,
    /** A matrix product, as cheap as a sum if the matrices are small. */
    MATRIX,
    /** An inverse, a solution or a decomposition. */
    FACTOR,
    /** A Fourier transform, a convolution or a layer. */
    TRANSFORM
  }

  private static final int SORTS = Step.values().length;

  private final int[] counts = new int[SORTS];
  private int firstLine;

  @SuppressWarnings("EnumOrdinal") // An EnumMap for each loop and function costs too much.
  public int count(Step step) {
    return counts[step.ordinal()];
  }

  /** Of the first operation, or 0. */
  public int firstLine() {
    return firstLine;
  }

  @SuppressWarnings("EnumOrdinal")
  public void add(Step step, int line) {
    counts[step.ordinal()]++;
    firstLine = firstLine == 0 ? line : firstLine;
  }
}
