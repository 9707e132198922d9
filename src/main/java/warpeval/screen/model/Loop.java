package warpeval.screen.model;

import org.jspecify.annotations.Nullable;

/** A loop or comprehension that may run many times. Loops over a few things are not modelled. */
public final class Loop {
  /** How the passes are counted out. */
  public enum Form {
    WHILE,
    /** {@code for} over a count of steps, or with an item that is never read. */
    REPEAT,
    /** {@code for} over items or their indexes. */
    EACH
  }

  public final int bit;
  public final int startedAt;
  private final int line;
  private final @Nullable Loop parent;
  private final long subject;
  public Form form;
  public long acts;
  public final Effort effort = new Effort();

  // Sets of variables, as in Value.sources.
  public long written;
  public long carried;
  public long iterated;
  public long containers;

  /** Those that went through an operation that fails on an array. */
  public long scalars;

  public Loop(int line, Form form, long subject, @Nullable Loop parent, int bit, int startedAt) {
    this.line = line;
    this.form = form;
    this.subject = subject;
    this.parent = parent;
    this.bit = bit;
    this.startedAt = startedAt;
  }

  public int line() {
    return line;
  }

  /** With the loops nested in it. */
  public Effort effort() {
    return effort;
  }

  public Form form() {
    return form;
  }

  public @Nullable Loop parent() {
    return parent;
  }

  /** Whether what it runs over has any of these traits; a range counts as scalar. */
  public boolean isOver(long traits) {
    return (subject & traits) != 0;
  }

  /** Whether the act happens in it, at any depth. */
  public boolean does(Act act) {
    return (acts & act.bit) != 0;
  }

  /** Whether everything that it carries from pass to pass is shown to be a single number. */
  public boolean carriesOnlyScalars() {
    return (carried & ~scalars) == 0;
  }

  /** Whether something that it carries is indexed, and so holds many values. */
  public boolean carriesContainers() {
    return (carried & containers) != 0;
  }

  /** Whether it runs over something that the outer loop carries from pass to pass. */
  public boolean isOverStateOf(Loop outer) {
    return (iterated & outer.carried) != 0;
  }

  /** Whether the other is this loop or one nested in it. */
  public boolean contains(@Nullable Loop other) {
    for (Loop loop = other; loop != null; loop = loop.parent) {
      if (loop == this) {
        return true;
      }
    }
    return false;
  }
}
