package warpeval.engine.work;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import warpeval.io.Json;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.state.Event;

/** Asks Warp for the approved CUDA device, and records its answer. */
public final class DeviceProbe {
  private DeviceProbe() {}

  public static Event.DeviceProbed of(Work work) {
    String name = work.plan().device();
    JsonNode reply = work.environment().python().ask("device", Map.of("device", name));
    String version = reply.path("warp").asText();
    CudaDevice device =
        reply.path("device").isObject() ? Json.as(reply.path("device"), CudaDevice.class) : null;
    Event.DeviceProbed probe;
    if (device == null) {
      probe =
          new Event.DeviceProbed(
              version, null, "Warp " + version + " finds no " + name + " on this host");
    } else if (device.testDouble() && !work.session().host().admitsTestDouble()) {
      probe = new Event.DeviceProbed(version, null, name + " is a test double, and no GPU");
    } else {
      probe = new Event.DeviceProbed(version, device, "");
    }
    work.session().recordChange(probe);
    return probe;
  }
}
