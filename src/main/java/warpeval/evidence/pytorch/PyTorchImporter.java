package warpeval.evidence.pytorch;

import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.packet.Tally;

/** The Chrome trace that PyTorch's profiler (Kineto) exports. */
public final class PyTorchImporter implements Importer {
  @Override
  public String format() {
    return "pytorch";
  }

  @Override
  public String title() {
    return "PyTorch profiler trace";
  }

  @Override
  public boolean recognises(Input input) {
    return input.outline().hasAny("traceevents", "deviceproperties", "distributedinfo", "[]ph");
  }

  @Override
  public void read(Input input, Draft draft) {
    var trace = new Timeline(input);
    var event = new TraceEvent();
    JsonStream.walk(
        input,
        NotApplicable::new,
        json -> {
          JsonStream.Step events =
              () ->
                  json.eachElement(
                      () -> {
                        event.read(json);
                        trace.add(event);
                      });
          if (json.atArray()) {
            events.run();
            return;
          }
          // Only these keys are read. Others hold user names and whole environments.
          json.eachMember(
              key -> {
                switch (key) {
                  case "traceevents" -> events.run();
                  case "deviceproperties" -> readDevices(json, draft);
                  case "distributedinfo" ->
                      json.eachMember(
                          inner -> {
                            if (inner.equals("rank") && json.text().matches("\\d{1,9}(\\.0)?")) {
                              draft.provenance.put("rank", (int) json.number());
                            }
                          });
                  default -> {}
                }
              });
          json.requireEnd();
        });
    new TimelinePacket(trace, draft).describe();
  }

  private static void readDevices(JsonStream json, Draft draft) throws IOException {
    Set<String> names = new TreeSet<>();
    json.eachElement(
        () ->
            json.eachMember(
                key -> {
                  if (key.equals("name") && names.size() < Tally.TOP) {
                    names.add(InputLimits.brief(json.text()));
                  }
                }));
    if (!names.isEmpty()) {
      draft.provenance.put("devices", String.join(", ", names));
      draft.run.conditions.put("devices", String.join(", ", names));
    }
  }
}
