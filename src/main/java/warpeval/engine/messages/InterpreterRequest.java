package warpeval.engine.messages;

import java.util.Map;
import warpeval.measure.python.Request;

/** Describes the interpreter that runs the target. */
public record InterpreterRequest() implements Request<InterpreterRequest.Reply> {
  /** Interpreters of one {@code platform} can run the same wheels. */
  public record Reply(Map<String, Object> env, Map<String, String> packages, String platform) {}

  @Override
  public String operation() {
    return "interpreter";
  }

  @Override
  public Class<InterpreterRequest.Reply> replyType() {
    return InterpreterRequest.Reply.class;
  }
}
