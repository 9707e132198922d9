package warpeval.engine.messages;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;

/** Parses a patch's files and imports its modules. With an architecture, it also compiles them. */
public record PreflightRequest(
    String root,
    String store,
    List<String> files,
    List<String> modules,
    String folder,
    @Nullable Integer architecture)
    implements Request<PreflightRequest.Reply> {
  /** The words complete "since". */
  public record Reply(@Nullable String problem) {}

  @Override
  public String operation() {
    return "preflight";
  }

  @Override
  public Class<PreflightRequest.Reply> replyType() {
    return PreflightRequest.Reply.class;
  }
}
