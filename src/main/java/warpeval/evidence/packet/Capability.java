package warpeval.evidence.packet;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a file can speak of something, and why. */
public record Capability(Level level, String reason) {
  /** Weakest first. */
  public enum Level {
    INVALID,
    UNAVAILABLE,
    PARTIAL,
    COMPLETE;

    @JsonValue
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Capability complete(String reason) {
    return new Capability(Level.COMPLETE, reason);
  }

  public static Capability partial(String reason) {
    return new Capability(Level.PARTIAL, reason);
  }

  public static Capability unavailable(String reason) {
    return new Capability(Level.UNAVAILABLE, reason);
  }

  public static Capability invalid(String reason) {
    return new Capability(Level.INVALID, reason);
  }

  public boolean reaches(Level least) {
    return level.compareTo(least) >= 0;
  }

  /** The weaker of the two. */
  public Capability and(Capability other) {
    return other.reaches(level) ? this : other;
  }

  /** At most partial, if the condition holds. */
  public Capability downgradedIf(boolean condition, String why) {
    if (!condition) {
      return this;
    }
    return level == Level.COMPLETE ? partial(why) : new Capability(level, reason + "; " + why);
  }

  /** What an error in the file leaves of it. */
  public Capability invalidIf(boolean untrusted) {
    return untrusted && reaches(Level.PARTIAL) ? invalid("the file failed a health check") : this;
  }
}
