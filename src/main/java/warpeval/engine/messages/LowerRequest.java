package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import warpeval.measure.python.Request;
import warpeval.protocol.contract.Lowering;

/** Tries the compiler, which writes each back end's module and mutant into the folder. */
public record LowerRequest(@JsonUnwrapped CapturedCalls captured, String folder)
    implements Request<Lowering> {

  @Override
  public String operation() {
    return "lower";
  }

  @Override
  public Class<Lowering> replyType() {
    return Lowering.class;
  }
}
