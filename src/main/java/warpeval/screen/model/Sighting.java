package warpeval.screen.model;

import org.jspecify.annotations.Nullable;

/**
 * One act, at one place.
 *
 * @param traits those of the value acted on
 * @param madeAt where that value was paired, gathered or windowed, or 0
 * @param loop the innermost loop around it that is not tiny
 */
public record Sighting(Act act, int line, long traits, int madeAt, @Nullable Loop loop) {
  public boolean any(long wanted) {
    return (traits & wanted) != 0;
  }

  public boolean all(long wanted) {
    return (traits & wanted) == wanted;
  }

  public boolean within(Loop outer) {
    return outer.contains(loop);
  }
}
