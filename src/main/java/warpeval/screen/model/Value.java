package warpeval.screen.model;

import org.jspecify.annotations.Nullable;

/**
 * What the model knows of one expression.
 *
 * @param traits bits of {@link Trait}
 * @param loops a bit for each enclosing loop whose item it depends on
 * @param sources a bit for each variable that it was computed from
 * @param newAxes a bit for each axis of length one: the low half counts from the first axis, the
 *     high half from the last
 * @param line where its operands were paired, gathered or windowed, or 0
 * @param origin the call of unknown effect that it was computed from
 */
public record Value(
    long traits,
    int loops,
    long sources,
    int newAxes,
    int line,
    @Nullable Reference reference,
    @Nullable CallSite origin) {
  public static final Value UNKNOWN = of(0);
  public static final Value CONSTANT = of(Trait.CONSTANT | Trait.SCALAR);

  public static Value of(long traits) {
    return new Value(traits, 0, 0, 0, 0, null, null);
  }

  public static Value of(Reference reference) {
    return new Value(0, 0, 0, 0, 0, reference, null);
  }

  /** The bit of an axis, given as Python counts it. */
  public static int axis(int position) {
    return position >= 0 ? 1 << Math.min(position, 15) : 1 << (15 + Math.min(-position, 15));
  }

  public boolean any(long wanted) {
    return (traits & wanted) != 0;
  }

  public boolean all(long wanted) {
    return (traits & wanted) == wanted;
  }

  public Value plus(long more) {
    return all(more) ? this : withTraits(traits | more);
  }

  public Value minus(long fewer) {
    return any(fewer) ? withTraits(traits & ~fewer) : this;
  }

  Value withTraits(long others) {
    return new Value(others, loops, sources, newAxes, line, reference, origin);
  }

  public Value withAxes(int axes) {
    return new Value(traits, loops, sources, axes, line, reference, origin);
  }

  public Value withLoops(int others) {
    return new Value(traits, others, sources, newAxes, line, reference, origin);
  }

  public Value madeAt(int where) {
    return new Value(traits, loops, sources, newAxes, where, reference, origin);
  }

  public Value from(@Nullable CallSite site) {
    return new Value(traits, loops, sources, newAxes, line, reference, site);
  }

  /** Something else that was computed from this, of which only the {@code kept} traits hold. */
  public Value derive(long kept, long added) {
    return new Value((traits & kept) | added, loops, sources, 0, line, null, origin);
  }

  /** Either of two values, or one that holds both. */
  public Value join(Value other) {
    if (other.isBlank()) {
      return this;
    }
    return new Value(
        ((traits | other.traits) & ~(Trait.CONSTANT | Trait.SCALAR))
            | (traits & other.traits & (Trait.CONSTANT | Trait.SCALAR)),
        loops | other.loops,
        sources | other.sources,
        newAxes == 0 ? other.newAxes : newAxes,
        line == 0 ? other.line : line,
        reference == null ? other.reference : reference,
        origin == null ? other.origin : origin);
  }

  private boolean isBlank() {
    return sources == 0
        && loops == 0
        && reference == null
        && origin == null
        && (traits & ~(Trait.CONSTANT | Trait.SCALAR)) == 0
        && !any(Trait.CONSTANT | Trait.SCALAR);
  }
}
