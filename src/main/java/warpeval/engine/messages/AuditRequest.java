package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.measure.python.Workload;
import warpeval.verdict.Scores;

/**
 * Runs a seam's cases on one copy of the target, and scores them.
 *
 * @param route the route that is watched, if any
 * @param traced the files whose executed lines are noted
 * @param skipNote the file to make when a kernel is skipped. With none, the kernels run
 * @param spoiling the cases that spoilt the CUDA context of earlier processes
 */
public record AuditRequest(
    @JsonUnwrapped CapturedCalls captured,
    @JsonUnwrapped Terms terms,
    Task task,
    List<String> cases,
    @Nullable Watched route,
    Collection<String> traced,
    boolean withoutWarp,
    @Nullable String skipNote,
    List<Scores.Case> spoiling)
    implements Request<Scores> {

  /** What is done with the cases. */
  public enum Task {
    /** Keeps their outcomes as the right answers. */
    @JsonProperty("record")
    RECORD,
    @JsonProperty("score")
    SCORE,
    /** Scores the code that gave the answers, to learn what it does not pin down. */
    @JsonProperty("score itself")
    SCORE_ITSELF,
    @JsonProperty("score without kernels")
    SCORE_WITHOUT_KERNELS,
    /** Looks for answers that are kept from one call to the next. */
    @JsonProperty("repeat")
    REPEAT
  }

  /** A route's module and its function. */
  public record Watched(String path, String entry) {}

  /** The same on the workload's first calls, for a seam whose calls cannot be saved. */
  public record Live(@JsonUnwrapped AuditRequest audit, long calls, String reply)
      implements Workload.StandIn {
    @Override
    public String module() {
      return "warp_eval.audit.live";
    }
  }

  public AuditRequest after(Scores.Case spoiler) {
    return new AuditRequest(
        captured,
        terms,
        task,
        cases,
        route,
        traced,
        withoutWarp,
        skipNote,
        Stream.concat(spoiling.stream(), Stream.of(spoiler)).toList());
  }

  @Override
  public String operation() {
    return "audit";
  }

  @Override
  public Class<Scores> replyType() {
    return Scores.class;
  }
}
