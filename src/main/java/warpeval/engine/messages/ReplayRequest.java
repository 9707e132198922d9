package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.protocol.contract.Capture;

/** Calls the unchanged seam on its captures. */
public record ReplayRequest(@JsonUnwrapped CapturedCalls captured)
    implements Request<ReplayRequest.Reply> {
  /** The capture counts only if there is no problem. */
  public record Reply(
      @Nullable String problem,
      List<Integer> calls,
      String arguments,
      String result,
      boolean writesArguments,
      double spread,
      List<String> written,
      int consecutive,
      List<Capture.Size> sizes,
      boolean forgets) {
    public Capture savedBy(String method) {
      return new Capture(
          method,
          calls,
          arguments,
          result,
          writesArguments,
          spread,
          written,
          consecutive,
          sizes,
          forgets);
    }
  }

  @Override
  public String operation() {
    return "replay";
  }

  @Override
  public Class<ReplayRequest.Reply> replyType() {
    return ReplayRequest.Reply.class;
  }
}
