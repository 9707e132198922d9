package warpeval.engine.trial;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import warpeval.measure.process.Deadline;

/**
 * How one step of the trial went.
 *
 * @param detail one line
 * @param error all that is known of a failure
 */
public record Step(
    String name,
    Outcome outcome,
    double seconds,
    String detail,
    @Nullable String error,
    @Nullable JsonNode figures) {
  /** What became of a step. */
  public enum Outcome {
    PASSED("passed"),
    /** As far as it can without a GPU, which proves nothing about one. */
    PASSED_ON_CPU("passed on CPU"),
    FAILED("FAILED"),
    /** This host has no use for it. */
    SKIPPED("skipped"),
    NOT_RUN("not run");

    private final String label;

    Outcome(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Step of(String name, Outcome outcome, String detail) {
    return new Step(name, outcome, 0, detail, null, null);
  }

  static Step notRun(String name, String why) {
    return of(name, Outcome.NOT_RUN, why);
  }

  static Step failed(String name, String detail, String error) {
    return new Step(name, Outcome.FAILED, 0, detail, error, null);
  }

  public boolean ranOutOfTime() {
    return detail.startsWith(Deadline.ENDED) || detail.startsWith(Trial.NO_TIME);
  }

  Step taking(double spent) {
    return new Step(name, outcome, Math.round(spent * 10) / 10.0, detail, error, figures);
  }

  Step with(JsonNode observed) {
    return new Step(name, outcome, seconds, detail, error, observed);
  }
}
