package warpeval.engine.messages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import warpeval.measure.python.Request;

/** One step of {@code doctor --trial}. */
public record TrialRequest(
    String kind, String source, String folder, String device, int architecture)
    implements Request<TrialRequest.Reply> {
  /** It passed if there are no faults. */
  public record Reply(String summary, List<String> faults, JsonNode figures, boolean skipped) {}

  @Override
  public String operation() {
    return "trial";
  }

  @Override
  public Class<TrialRequest.Reply> replyType() {
    return TrialRequest.Reply.class;
  }
}
