package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.protocol.contract.RunCoverage;

/**
 * Says what today's kept runs pin down, and where a patched one departs from that.
 *
 * @param spread whether the patched run's saved calls are put to the oracle too
 * @param ordered whether what is printed has one order
 * @param sensitive whether today's own calls leave some outputs open
 */
public record RunsRequest(
    @JsonUnwrapped KeptRun run,
    List<String> today,
    @Nullable String patched,
    boolean spread,
    boolean ordered,
    boolean sensitive)
    implements Request<RunsRequest.Reply> {

  /** {@code calls} is how many of the patched run's calls were put to the oracle. */
  public record Reply(
      @Nullable RunCoverage coverage,
      List<String> departures,
      int calls,
      List<String> wrongCalls) {}

  @Override
  public String operation() {
    return "runs";
  }

  @Override
  public Class<RunsRequest.Reply> replyType() {
    return RunsRequest.Reply.class;
  }
}
