package warpeval.screen.model;

import org.jspecify.annotations.Nullable;

/** A call whose effect depends on code elsewhere. {@link CallGraph} finds that code. */
public final class CallSite {
  private final int line;
  private final String name;
  private final long arguments;
  private final @Nullable Loop loop;
  String target;
  @Nullable FunctionModel callee;
  boolean compiled;
  private long uses;

  public CallSite(int line, String name, String target, long arguments, @Nullable Loop loop) {
    this.line = line;
    this.name = name;
    this.target = target;
    this.arguments = arguments;
    this.loop = loop;
  }

  public int line() {
    return line;
  }

  /** The last part of the callee's name. */
  public String name() {
    return name;
  }

  /** The callee's full name with re-exports followed; empty for a method of an unknown object. */
  public String target() {
    return target;
  }

  /** Whether any argument has any of these traits. */
  public boolean passes(long traits) {
    return (arguments & traits) != 0;
  }

  public @Nullable Loop loop() {
    return loop;
  }

  public @Nullable FunctionModel callee() {
    return callee;
  }

  /** Whether the callee is in one of the target's own modules that has no Python source. */
  public boolean isCompiled() {
    return compiled;
  }

  /** Whether the caller does this with the result. */
  public boolean feeds(Act act) {
    return (uses & act.bit) != 0;
  }

  public void usedFor(Act act) {
    uses |= act.bit;
  }
}
