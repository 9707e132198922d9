package warpeval.engine.messages;

import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.protocol.measured.CudaDevice;

/** Has Warp allocate, launch and read back on a device. */
public record DeviceRequest(String device) implements Request<DeviceRequest.Reply> {
  /** Either the device and its memory, or what Warp said instead, if anything. */
  public record Reply(
      @Nullable CudaDevice device, @Nullable String problem, long freeBytes, long totalBytes) {}

  @Override
  public String operation() {
    return "device";
  }

  @Override
  public Class<DeviceRequest.Reply> replyType() {
    return DeviceRequest.Reply.class;
  }
}
