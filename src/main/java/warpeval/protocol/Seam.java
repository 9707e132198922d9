package warpeval.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A function of the target that is in scope.
 *
 * @param path relative to the target, with forward slashes
 * @param symbol {@code function} or {@code Class.method}
 * @param line the line of its {@code def}
 * @param match absent when the user named a function that matches no pattern
 */
public record Seam(String path, String symbol, int line, @Nullable PatternMatch match) {
  public String id() {
    return path + "::" + symbol;
  }

  public String location() {
    return path + ":" + line;
  }
}
