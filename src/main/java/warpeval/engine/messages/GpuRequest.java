package warpeval.engine.messages;

import warpeval.measure.python.Request;
import warpeval.protocol.plan.WarpRelease;

/** Asks the driver what a release of Warp must suit. */
public record GpuRequest(String device) implements Request<WarpRelease.Gpu> {

  @Override
  public String operation() {
    return "gpu";
  }

  @Override
  public Class<WarpRelease.Gpu> replyType() {
    return WarpRelease.Gpu.class;
  }
}
