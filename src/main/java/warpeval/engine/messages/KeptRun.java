package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Workload;

/**
 * A whole run whose output and some of whose calls are kept in a folder.
 *
 * @param calls how many the seam has in a run
 */
public record KeptRun(
    @JsonUnwrapped CapturedCalls captured,
    @JsonUnwrapped Terms terms,
    String folder,
    boolean keepsResults,
    long calls,
    @JsonProperty("seconds_a_call") double secondsPerCall) {
  /**
   * Saves calls from all over the run, and changes none.
   *
   * @param limited whether each call has the limits of the check that skips kernels
   * @param skipNote the file to make when a kernel is skipped. With none, the kernels run
   */
  public record Witness(@JsonUnwrapped KeptRun run, boolean limited, @Nullable String skipNote)
      implements Workload.StandIn {
    @Override
    public String module() {
      return "warp_eval.whole_run.witness";
    }
  }

  /**
   * Makes today's calls differ in all that a sound patch may.
   *
   * @param variation 0 for the plain run
   * @param gently in the last bits alone
   * @param absent whether the calls are left out altogether
   */
  public record Variation(@JsonUnwrapped KeptRun run, int variation, boolean gently, boolean absent)
      implements Workload.StandIn {
    @Override
    public String module() {
      return "warp_eval.whole_run.variation";
    }
  }
}
